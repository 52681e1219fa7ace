// Audits each test of a Catch2 3 program. Linking gputest::catch2_audit compiles this into it.

#include "program.hpp"

#include <catch2/catch_test_macros.hpp>
#include <catch2/internal/catch_test_failure_exception.hpp>
#include <catch2/reporters/catch_reporter_event_listener.hpp>
#include <catch2/reporters/catch_reporter_registrars.hpp>

namespace {

// The outermost section is one run of a test case, its fixture included.
class gputest_audit : public Catch::EventListenerBase {
 public:
  using EventListenerBase::EventListenerBase;

  void sectionStarting(Catch::SectionInfo const& /*section*/) override
  {
    if (depth_++ == 0) { gputest_audit_begin_test(); }
  }

  void sectionEnded(Catch::SectionStats const& section) override
  {
    if (--depth_ != 0) { return; }
    char const* const report = gputest_audit_end_test();
    if (*report != '\0') { fail(section.sectionInfo.lineInfo, report); }
  }

  void testRunEnded(Catch::TestRunStats const& /*run*/) override
  { gputest::adapter::print_notes(); }

 private:
  // Catch2 offers a listener no way to fail a test. This is FAIL_CHECK with a place of our choice,
  // and it counts because listeners hear of a section's end before the reporters do.
  static void fail(Catch::SourceLineInfo const& place, char const* report)
  {
    Catch::AssertionHandler handler{
        "gputest", place, {}, Catch::ResultDisposition::ContinueOnFailure};
    handler.handleMessage(Catch::ResultWas::ExplicitFailure, report);
    try {
      handler.complete();
    } catch (Catch::TestFailureException const&) {  // NOLINT(bugprone-empty-catch)
      // With --abort it tries to end the test, which has ended.
    }
  }

  int depth_{0};
};

}  // namespace

CATCH_REGISTER_LISTENER(gputest_audit)
