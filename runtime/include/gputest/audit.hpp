#pragma once

#include <cstddef>

// The audit fails a test for the GPU state that it leaves behind. A test needs this header only for
// `gputest::waive`. The rest is for adapters, which tie the audit to a test framework; the strings
// that they are given last until the next call.
#pragma GCC visibility push(default)
extern "C" {

/// What only the program can do. Any member may be null.
struct gputest_audit_hooks {
  /// Calls `cudaGetLastError` in the program's copy of the CUDA runtime.
  void (*clear_last_error)();
  /// In an interpreter, writes the `file:line` that is running, and says whether it is a library's.
  bool (*locate)(char* place, std::size_t size);
  /// The CUPTI library that the program would load itself.
  char const* cupti;
};

/// Starts to watch the driver; what came before is not seen. Returns why it cannot, or "".
char const* gputest_audit_attach(gputest_audit_hooks const* hooks);

void gputest_audit_begin_test();

/// Turns a check off for the running test. An unknown name fails the test.
void gputest_audit_waive(char const* check);

/// Whether the running test would fail if it ended now.
bool gputest_audit_would_fail();

/// Returns why the test fails, or "", and puts back the settings that it fails for.
char const* gputest_audit_end_test();

/// Between these, what the calling thread takes is kept for all tests. They nest.
void gputest_audit_enter_set_up();
void gputest_audit_leave_set_up();

/// What the run has let pass, for its summary, or "".
char const* gputest_audit_notes();
}
#pragma GCC visibility pop

namespace gputest {

/// Lets the running test leave behind what `check`, such as "gpu-leaked-pool", would fail it for.
inline void waive(char const* check) { gputest_audit_waive(check); }

}  // namespace gputest
