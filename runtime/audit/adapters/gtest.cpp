// Audits each test of a GoogleTest program. Linking gputest::gtest_audit compiles this into it.

#include "program.hpp"

#include <gtest/gtest.h>

namespace {

// A test's fixture lives between these events. GoogleTest ends a test with the listeners in reverse
// order, so the printers see the failure.
class audit_listener : public ::testing::EmptyTestEventListener {
  void OnTestStart(::testing::TestInfo const& /*test*/) override { gputest_audit_begin_test(); }

  void OnTestEnd(::testing::TestInfo const& test) override
  {
    char const* const report = gputest_audit_end_test();
    if (*report != '\0') { ADD_FAILURE_AT(test.file(), test.line()) << report; }
  }

  void OnTestProgramEnd(::testing::UnitTest const& /*tests*/) override
  { gputest::adapter::print_notes(); }
};

// Waiting for the run to begin puts the listener after those that `main` adds, such as a printer.
class installer : public ::testing::Environment {
  void SetUp() override
  {
    if (installed_) { return; }
    installed_ = true;
    ::testing::UnitTest::GetInstance()->listeners().Append(new audit_listener);
  }

  bool installed_{false};
};

[[gnu::unused]] ::testing::Environment const* const environment =
    ::testing::AddGlobalTestEnvironment(new installer);

}  // namespace
