// Tests that break the rules on purpose. The program passes if exactly those fail, each for the
// reason it states. With --listener the listener judges them, and otherwise the fixture does.

#include "support.hpp"

#include <cstdio>
#include <string>
#include <string_view>

namespace gputest::tests {
namespace {

bool judged_by_listener = false;

class misbehaving : public test {
 protected:
  void SetUp() override
  {
    if (!judged_by_listener) { test::SetUp(); }
  }

  static void expect_failure(char const* reason) { RecordProperty("reason", reason); }

  /// Outlives the test, as the contexts that break later tests do.
  context_view keep(device_id device)
  {
    kept_ = primary_context{device};
    return kept_;
  }

 private:
  primary_context kept_;
};

TEST_F(misbehaving, leaves_a_created_context)
{
  expect_failure("pushed or created and never popped");
  CUcontext leaked{};
  ASSERT_EQ(create_raw_context(&leaked), CUDA_SUCCESS);  // leaked-context-ok: the fault under test
}

TEST_F(misbehaving, the_next_test_starts_in_the_primary_context_of_device_0)
{ EXPECT_EQ(current_context().handle(), keep(first_device).handle()); }

TEST_F(misbehaving, pushes_the_same_context_again)
{
  expect_failure("pushed or created and never popped");
  // leaked-context-ok: the fault under test
  ASSERT_EQ(cuCtxPushCurrent(keep(first_device).handle()), CUDA_SUCCESS);
}

TEST_F(misbehaving, pops_too_much)
{
  expect_failure("popped a context that it did not push");
  CUcontext popped{};
  ASSERT_EQ(cuCtxPopCurrent(&popped), CUDA_SUCCESS);
}

TEST_F(misbehaving, leaves_another_device_current)
{
  GPUTEST_REQUIRE_DEVICES(2);
  expect_failure("in place of the one it started in");
  ASSERT_EQ(cuCtxSetCurrent(keep(second_device).handle()), CUDA_SUCCESS);
}

TEST_F(misbehaving, frees_what_an_owner_holds)
{
  expect_failure("misbehaving_test.cpp:");
  buffer const memory{current_context(), test_size};
  ASSERT_EQ(cuMemFree(memory.handle()), CUDA_SUCCESS);
}

TEST_F(misbehaving, races)
{
  if (simulator::active()) { expect_failure("race: device 0 read"); }
  stream const one{current_context()};
  stream const other{current_context()};
  buffer const memory{current_context(), test_size};
  increment(memory, one);
  increment(memory, other);  // stream-race-ok: the fault under test
  EXPECT_EQ(cuCtxSynchronize(), CUDA_SUCCESS);
}

TEST_F(misbehaving, the_last_test_is_blamed_for_nothing)
{ EXPECT_EQ(current_context().device(), first_device); }

bool ended_as_stated(::testing::TestResult const& result)
{
  if (result.test_property_count() == 0) { return !result.Failed(); }
  return result.total_part_count() == 1 &&
         contains(result.GetTestPartResult(0).file_name(), __FILE__) &&
         contains(result.GetTestPartResult(0).message(), result.GetTestProperty(0).value());
}

}  // namespace
}  // namespace gputest::tests

int main(int argc, char** argv)
{
  using namespace gputest::tests;
  ::testing::InitGoogleTest(&argc, argv);
  judged_by_listener = argc > 1 && std::string_view{argv[1]} == "--listener";
  if (judged_by_listener) { gputest::listener::install(); }
  bool as_stated = RUN_ALL_TESTS() != 0;
  ::testing::TestSuite const& suite = *::testing::UnitTest::GetInstance()->GetTestSuite(0);
  for (int index = 0; index < suite.total_test_count(); ++index) {
    if (!ended_as_stated(*suite.GetTestInfo(index)->result())) {
      std::printf("did not end as stated: %s\n", suite.GetTestInfo(index)->name());
      as_stated = false;
    }
  }
  return as_stated ? 0 : 1;
}
