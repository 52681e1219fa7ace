#pragma once

#include <gputest/gputest.hpp>

#include <gtest/gtest-spi.h>

#include <sys/resource.h>
#include <unistd.h>

#include <fstream>
#include <string>
#include <tuple>

namespace gputest::tests {

inline constexpr device_id first_device{0};
inline constexpr device_id second_device{1};
inline constexpr std::size_t test_size = 4099;

/// Long enough for a reader on a real GPU to overtake a writer that it is not ordered after.
inline constexpr unsigned slow_writer_ms = 30;

inline auto live_objects()
{
  simulator::census const now = simulator::take_census();
  return std::make_tuple(now.contexts, now.pools, now.imports, now.peer_links, now.handles);
}

/// Also fails a test that leaves any object behind, as far as the driver can tell.
class leak_checked : public test {
 protected:
  void SetUp() override
  {
    test::SetUp();
    before_ = live_objects();
  }

  void TearDown() override { EXPECT_EQ(live_objects(), before_); }

 private:
  decltype(live_objects()) before_;
};

/// Creates and pushes a context on device 0, as code that does not use gputest would.
inline CUresult create_raw_context(CUcontext* created)
{
#if CUDA_VERSION >= 13000
  return cuCtxCreate(created, nullptr, 0, 0);
#else
  return cuCtxCreate(created, 0, 0);
#endif
}

/// The status of the `gputest::error` that `action` throws, or success.
template <typename Action>
CUresult status_of(Action const& action)
{
  try {
    action();
    return CUDA_SUCCESS;
  } catch (error const& failure) {
    return failure.status();
  }
}

/// The skips and failures that `action` reports, one a line, kept from the running test.
template <typename Action>
std::string reports_of(Action const& action)
{
  ::testing::TestPartResultArray results;
  {
    ::testing::ScopedFakeTestPartResultReporter const interceptor{&results};
    action();
  }
  std::string text;
  for (int index = 0; index < results.size(); ++index) {
    ::testing::TestPartResult const& result = results.GetTestPartResult(index);
    text += std::string{result.skipped() ? "skip: " : "failure: "} + result.message();
    if (text.back() != '\n') { text += '\n'; }  // GoogleTest adds it from 1.14 on.
  }
  return text;
}

inline ::testing::AssertionResult contains(std::string const& text, char const* part)
{
  if (text.find(part) != std::string::npos) { return ::testing::AssertionSuccess(); }
  return ::testing::AssertionFailure() << '"' << part << "\" is not in:\n" << text;
}

/// Leaves the process this much more address space, as a crowded test run would.
class address_space_limit : detail::immovable {
 public:
  explicit address_space_limit(std::size_t gibibytes)
  {
    std::size_t pages = 0;
    std::ifstream{"/proc/self/statm"} >> pages;
    EXPECT_EQ(getrlimit(RLIMIT_AS, &previous_), 0);
    rlimit const limit{(pages * static_cast<std::size_t>(getpagesize())) + (gibibytes << 30),
                       previous_.rlim_max};
    EXPECT_EQ(setrlimit(RLIMIT_AS, &limit), 0);
  }

  ~address_space_limit() { EXPECT_EQ(setrlimit(RLIMIT_AS, &previous_), 0); }

 private:
  rlimit previous_{};
};

}  // namespace gputest::tests
