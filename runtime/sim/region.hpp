#pragma once

#include <cstddef>
#include <memory>

namespace gputest::sim {

/// Names a shared region to another process, for as long as its exporter holds it.
struct region_name {
  int process;
  int descriptor;
  std::size_t size;
};

/// Zeroed pages of this process's address space.
class region {
 public:
  /// Usable memory, which costs nothing until it is touched.
  [[nodiscard]] static std::unique_ptr<region> allocate(std::size_t size);

  /// Address space alone. It is really mapped, so the process's own limit applies as on a GPU.
  [[nodiscard]] static std::unique_ptr<region> reserve(std::size_t size);

  /// The memory that another process shared.
  [[nodiscard]] static std::unique_ptr<region> open(region_name name);

  region(std::size_t size, int protection, int descriptor);
  region(region const&) = delete;
  region& operator=(region const&) = delete;
  ~region();

  /// Moves the contents into a file, so that only exported memory costs a descriptor.
  [[nodiscard]] region_name share();

  [[nodiscard]] std::byte* data() const noexcept { return static_cast<std::byte*>(data_); }
  [[nodiscard]] std::size_t size() const noexcept { return size_; }

  /// The plain data at the start of the region.
  template <typename Header>
  [[nodiscard]] Header& header() const noexcept
  { return *static_cast<Header*>(data_); }

 private:
  void* data_;
  std::size_t size_;
  int descriptor_{-1};
};

/// A new file in memory with these contents. The caller closes it.
[[nodiscard]] int create_memory_file(void const* contents, std::size_t size);

}  // namespace gputest::sim
