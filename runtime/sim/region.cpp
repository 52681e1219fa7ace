#include "region.hpp"

#include "status.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <string>

namespace gputest::sim {
namespace {

constexpr int read_write = PROT_READ | PROT_WRITE;
constexpr int no_file = -1;

void* map(void* address, std::size_t size, int protection, int descriptor)
{
  int const kind = descriptor == no_file ? MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE : MAP_SHARED;
  void* const data =
      mmap(address, size, protection, kind | (address != nullptr ? MAP_FIXED : 0), descriptor, 0);
  require(data != MAP_FAILED, CUDA_ERROR_OUT_OF_MEMORY);
  return data;
}

struct closing {
  int descriptor;
  ~closing() { close(descriptor); }
};

}  // namespace

std::unique_ptr<region> region::allocate(std::size_t size)
{ return std::make_unique<region>(size, read_write, no_file); }

std::unique_ptr<region> region::reserve(std::size_t size)
{ return std::make_unique<region>(size, PROT_NONE, no_file); }

std::unique_ptr<region> region::open(region_name name)
{
  require(name.process != getpid(), CUDA_ERROR_INVALID_CONTEXT);
  std::string const path =
      "/proc/" + std::to_string(name.process) + "/fd/" + std::to_string(name.descriptor);
  int const descriptor = ::open(path.c_str(), O_RDWR | O_CLOEXEC);
  require(descriptor >= 0);
  closing const file{descriptor};
  struct stat status{};
  require(fstat(descriptor, &status) == 0 && static_cast<std::size_t>(status.st_size) == name.size);
  return std::make_unique<region>(name.size, read_write, descriptor);
}

region::region(std::size_t size, int protection, int descriptor)
    : data_{map(nullptr, size, protection, descriptor)}, size_{size}
{
}

region::~region()
{
  munmap(data_, size_);
  if (descriptor_ != no_file) { close(descriptor_); }
}

region_name region::share()
{
  if (descriptor_ == no_file) {
    descriptor_ = create_memory_file(data_, size_);
    map(data_, size_, read_write, descriptor_);
  }
  return {getpid(), descriptor_, size_};
}

int create_memory_file(void const* contents, std::size_t size)
{
  int const descriptor = memfd_create("gputest-sim", MFD_CLOEXEC);
  require(descriptor >= 0, CUDA_ERROR_OPERATING_SYSTEM);
  for (std::size_t done = 0; done < size;) {
    ssize_t const count = write(descriptor, static_cast<char const*>(contents) + done, size - done);
    if (count <= 0) {
      close(descriptor);
      throw refusal{CUDA_ERROR_OUT_OF_MEMORY};
    }
    done += static_cast<std::size_t>(count);
  }
  return descriptor;
}

}  // namespace gputest::sim
