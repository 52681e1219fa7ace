#pragma once

#include <gputest/detail/boundary.hpp>
#include <gputest/pattern.hpp>
#include <gputest/simulator.hpp>
#include <gputest/skip.hpp>

#include <gtest/gtest.h>

#include <cstdint>
#include <string>
#include <vector>

namespace gputest {
namespace detail {

/// Where the running test is defined.
inline source_line running_test()
{
  ::testing::TestInfo const& test = *::testing::UnitTest::GetInstance()->current_test_info();
  return {test.file(), test.line()};
}

/// Puts a test in a context, and fails it for what it would have left to the next one.
class test_boundary {
 public:
  void enter(context_view context)
  {
    where_ = running_test();
    GPUTEST_CHECK_AT(where_, cuCtxPushCurrent(context.handle()));
    entered_ = true;
    stack_ = context_stack();
  }

  void leave()
  {
    if (!entered_) { return; }
    entered_ = false;
    std::string const difference = repair_context_stack(stack_);
    pop_context(where_);
    if (!difference.empty()) { ADD_FAILURE_AT(where_.file, where_.line) << difference; }
    for (std::string const& failure : take_failed_cleanups()) {
      ADD_FAILURE_AT(where_.file, where_.line) << failure;
    }
    for (simulator::race const& race : simulator::take_races()) {
      ADD_FAILURE_AT(where_.file, where_.line) << race.description;
    }
  }

 private:
  bool entered_{false};
  source_line where_{};
  std::vector<CUcontext> stack_;
};

}  // namespace detail

/// A fixture that starts each test in device 0's primary context, or skips it if there is no
/// device.
///
/// The test fails if it changes the context stack, if a cleanup fails, or if the simulator sees a
/// race. For leaks, link the audit too. A fixture that overrides `SetUp` calls this one first, and
/// returns if `IsSkipped()`.
class test : public ::testing::Test {
 public:
  // Not in TearDown, which runs while the members of a derived fixture are still alive.
  ~test() override { boundary_.leave(); }

 protected:
  void SetUp() override
  {
    GPUTEST_REQUIRE_DEVICES(1);
    device0_ = primary_context{device_id{0}, detail::running_test()};
    boundary_.enter(device0_);
  }

  [[nodiscard]] context_view device0() const noexcept { return device0_; }

 private:
  primary_context device0_;
  detail::test_boundary boundary_;
};

/// Does for every test of a program what `gputest::test` does, except that it skips none. It also
/// keeps device 0's primary context alive from test to test, which is much faster on a real GPU.
class listener : public ::testing::EmptyTestEventListener {
 public:
  /// Call once, before `RUN_ALL_TESTS`.
  static void install() { ::testing::UnitTest::GetInstance()->listeners().Append(new listener); }

  // Not in `install`, so that listing the tests does not start the driver.
  void OnTestSuiteStart(::testing::TestSuite const& /*suite*/) override
  {
    if (device0_.handle() == nullptr && device_count() > 0) {
      device0_ = primary_context{device_id{0}};
    }
  }

  void OnTestStart(::testing::TestInfo const& /*test*/) override
  {
    if (device0_.handle() != nullptr) { boundary_.enter(device0_); }
  }

  void OnTestEnd(::testing::TestInfo const& /*test*/) override { boundary_.leave(); }

  void OnTestProgramEnd(::testing::UnitTest const& /*tests*/) override { device0_.reset(); }

 private:
  primary_context device0_;
  detail::test_boundary boundary_;
};

/// For `EXPECT_TRUE`: whether `source` holds the pattern of `seed`, or else the first bad byte.
[[nodiscard]] inline ::testing::AssertionResult holds_pattern(
    buffer_view source, std::uint8_t seed, source_line where = source_line::current())
{
  std::string const mismatch = pattern_mismatch(source, seed, where);
  if (mismatch.empty()) { return ::testing::AssertionSuccess(); }
  return ::testing::AssertionFailure() << mismatch;
}

}  // namespace gputest
