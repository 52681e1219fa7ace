#include "support.hpp"

#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>

namespace gputest::tests {
namespace {

using children = leak_checked;

GPUTEST_CHILD(doubles_a_number) { parent.send(2 * parent.receive<int>()); }

TEST_F(children, exchange_values_with_the_parent)
{
  child doubler{doubles_a_number};
  doubler.send(21);
  EXPECT_EQ(doubler.receive<int>(), 42);
}

TEST_F(children, fail_at_once_if_the_parent_leaves_them_waiting)
{
  EXPECT_TRUE(contains(reports_of([] { child const doubler{doubles_a_number}; }),
                       "has closed the channel"));
}

GPUTEST_CHILD(fails_an_assertion)
{
  // More than a pipe holds, which must not block it.
  std::puts(std::string(std::size_t{1} << 17, '.').c_str());
  FAIL() << "the child's own words";
}

TEST_F(children, a_failure_fails_the_parent_with_the_output)
{
  std::string const report = reports_of([] { child{fails_an_assertion}.join(); });
  EXPECT_TRUE(contains(report, "child 'fails_an_assertion' exited with status 1"));
  EXPECT_TRUE(contains(report, "the child's own words"));
}

GPUTEST_CHILD(crashes)
{
  std::fputs("last words\n", stderr);
  std::raise(SIGKILL);
}

TEST_F(children, a_crash_ends_a_receive_and_fails_the_parent)
{
  std::string const report = reports_of([] {
    child const doomed{crashes};
    EXPECT_THROW(doomed.wait(), std::runtime_error);
  });
  EXPECT_TRUE(contains(report, "killed by signal 9"));
  EXPECT_TRUE(contains(report, "last words"));
  EXPECT_FALSE(contains(report, "throws nothing"));
}

GPUTEST_CHILD(hangs)
{
  for (;;) { pause(); }
}

TEST_F(children, a_hang_ends_at_the_time_limit)
{
  std::string const report = reports_of([] {
    child const stuck{hangs, std::chrono::milliseconds{100}};
    EXPECT_THROW(stuck.wait(), std::runtime_error);
  });
  EXPECT_TRUE(contains(report, "child 'hangs' did not end within 100 ms"));
  EXPECT_FALSE(contains(report, "throws nothing"));
}

GPUTEST_CHILD(skips_itself) { GPUTEST_REQUIRE_DEVICES(999); }

TEST_F(children, a_skip_does_not_pass_for_success)
{
  EXPECT_TRUE(contains(reports_of([] { child{skips_itself}.join(); }), "a child cannot skip"));
}

GPUTEST_CHILD(sends_no_descriptor) { parent.notify(); }

TEST_F(children, data_is_not_taken_for_a_descriptor)
{
  child const sender{sends_no_descriptor};
  EXPECT_THROW(static_cast<void>(sender.receive_descriptor()), std::runtime_error);
}

}  // namespace
}  // namespace gputest::tests
