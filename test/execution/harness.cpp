// Runs generated programs, and prints the driver's kind and then a line for each run: the
// program's name and the faults that execution showed, under the names of the checks for them.

#include "harness.hpp"

#include <gputest/audit.hpp>
#include <gputest/gputest.hpp>

#include <cstdio>
#include <exception>
#include <sstream>
#include <string>
#include <vector>

bool flag0;
bool flag1;
bool flag2;
std::uint32_t tag;
CUipcMemHandle foreign_buffer;
CUdeviceptr suite_buffer;
CUfunction increment_kernel;
CUfunction delay_kernel;
void** long_delay;
void** short_delay;
bool saw_in_flight;
bool saw_stale;

namespace {

using namespace gputest;

static_assert(simulator::in_flight_byte == 0xF1, "observe() spells it out");

GPUTEST_CHILD(exports_a_buffer)
{
  buffer const memory{current_context(), 64};
  parent.send(export_buffer(memory));
  parent.wait();
}

class recorder : public ::testing::EmptyTestEventListener {
 public:
  void OnTestIterationStart(::testing::UnitTest const& /*tests*/, int iteration) override
  {
    flag0 = (iteration & 1) != 0;
    flag1 = (iteration & 2) != 0;
    flag2 = (iteration & 4) != 0;
  }

  void OnTestStart(::testing::TestInfo const& test) override
  {
    // First, so that the output names a program that aborts.
    std::printf("%s", test.name());
    std::fflush(stdout);
    if (simulator::active() || tag == 0) { start_driver(); }
    ++tag;
    saw_in_flight = false;
    saw_stale = false;
    before_ = simulator::take_census();
    stack_ = detail::context_stack();
  }

  void OnTestEnd(::testing::TestInfo const& /*test*/) override
  {
    simulator::census const after = simulator::take_census();
    simulator::history const history = simulator::read_history();
    bool const left_pushed = !detail::repair_context_stack(stack_).empty();
    bool peer_race = false;
    bool stream_race = false;
    for (simulator::race const& race : simulator::take_races()) {
      (race.by_peer ? peer_race : stream_race) = true;
    }

    report("gpu-leaked-context", after.contexts > before_.contexts || left_pushed);
    report("gpu-leaked-handle", after.handles > before_.handles);
    report("gpu-leaked-ipc-handle", after.imports > before_.imports);
    report("gpu-leaked-peer-access", after.peer_links > before_.peer_links);
    report("gpu-leaked-pool", after.pools > before_.pools);
    report("gpu-missing-peer-access", history.refused_accesses > 0);
    report("gpu-stream-race", stream_race);
    report("gpu-unfinished-work", after.unfinished > 0);
    report("gpu-unrestored-state", after.settings > before_.settings);
    report("gpu-uncapped-pool", history.uncapped_pools > 0);
    report("gpu-unsynced-host-read", saw_in_flight);
    report("gpu-unsynced-peer-read", peer_race);
    report("stale", saw_stale);
    std::puts("");
  }

 private:
  static void report(char const* fault, bool seen)
  {
    if (seen) { std::printf(" %s", fault); }
  }

  /// Holds the primary contexts as the rest of a test suite would, so that a program's release of
  /// one does not clean up after it.
  static void start_driver()
  {
    simulator::reset();
    for (int device = simulator::active() ? device_count() - 1 : 0; device >= 0; --device) {
      CUcontext primary{};
      GPUTEST_CHECK(cuInit(0));
      // leaked-context-ok: held until the next reset, or the end of the process
      GPUTEST_CHECK(cuDevicePrimaryCtxRetain(&primary, device));
      GPUTEST_CHECK(cuCtxSetCurrent(primary));
    }
    GPUTEST_CHECK(cuMemAlloc(&suite_buffer, sizeof tag));
    increment_kernel = detail::increment_kernel();
    delay_kernel = detail::delay_kernel();
  }

  simulator::census before_{};
  std::vector<CUcontext> stack_;
};

/// Adds the audit's checks to the recorder's line. It undoes leaks before the recorder sees them.
class auditor : public ::testing::EmptyTestEventListener {
 public:
  auditor() { gputest_audit_attach(nullptr); }

  void OnTestStart(::testing::TestInfo const& /*test*/) override { gputest_audit_begin_test(); }

  void OnTestEnd(::testing::TestInfo const& /*test*/) override
  {
    std::istringstream report{gputest_audit_end_test()};
    for (std::string word; report >> word;) {
      if (word.front() == '[') {
        std::printf(" audit:%s", word.substr(1, word.size() - 2).c_str());
      }
    }
  }
};

int run_programs()
{
  std::uint64_t long_nanoseconds = 40'000'000;
  std::uint64_t short_nanoseconds = 5'000'000;
  void* long_argument = &long_nanoseconds;
  void* short_argument = &short_nanoseconds;
  long_delay = &long_argument;
  short_delay = &short_argument;

  auto& listeners = ::testing::UnitTest::GetInstance()->listeners();
  delete listeners.Release(listeners.default_result_printer());
  listeners.Append(new recorder);
  if (std::getenv("GPUTEST_AUDIT") != nullptr) { listeners.Append(new auditor); }
  int const status = RUN_ALL_TESTS();
  long_delay = nullptr;
  short_delay = nullptr;
  return status;
}

int run_on_simulator()
{
  std::puts("simulator");
  child const exporter{exports_a_buffer, std::chrono::hours{1}};
  foreign_buffer = exporter.receive<buffer_export>().handle;
  GTEST_FLAG_SET(repeat, 8);
  int const status = run_programs();
  exporter.notify();
  return status;
}

/// One run each, with all flags off: a flag only ever adds a sync.
int run_on_gpu()
{
  std::puts("gpu");
  // Loading a kernel at its first launch would wait for the device, and hide races.
  setenv("CUDA_MODULE_LOADING", "EAGER", 1);
  return run_programs();
}

}  // namespace

int main(int argc, char** argv)
{
  try {
    ::testing::InitGoogleTest(&argc, argv);
    if (detail::plays_role(exports_a_buffer.name())) { return RUN_ALL_TESTS(); }
    return simulator::active() ? run_on_simulator() : run_on_gpu();
  } catch (std::exception const& failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return 2;
  }
}
