#include <gputest/audit.hpp>
#include <gputest/detail/simulator_interface.hpp>

#include "cupti.hpp"
#include "driver.hpp"
#include "effects.hpp"
#include "report.hpp"

#include <atomic>
#include <cstdlib>
#include <exception>
#include <mutex>
#include <stdexcept>
#include <utility>

// Ties a source of calls to the books, and judges each test by them.
namespace gputest::audit {
namespace {

struct auditor {
  enum class source { none, off, simulator, cupti };

  // These are set before any call is observed.
  source attached{source::none};
  std::string obstacle{"the test framework's adapter did not attach it"};
  gputest_audit_hooks hooks{};
  check_set checks;
  bool strict{};  ///< A library may keep nothing.

  std::atomic<bool> in_test{};
  std::mutex mutex;  ///< Guards the rest. It is never held around a call of the driver or a hook.
  records books;
  check_set test_checks;
  std::string bad_waiver;
  std::string report;
  std::string notes;
};

auditor& state()
{
  // Never destroyed: programs call the driver during exit.
  static auto* const instance = new auditor;
  return *instance;
}

thread_local bool is_test_thread;
thread_local int set_up_depth;

holder current_holder()
{ return state().in_test && set_up_depth == 0 ? holder::test : holder::suite; }

origin find_caller() { return find_origin(is_test_thread ? state().hooks.locate : nullptr); }

effect const* watched_effect(std::string_view function)
{
  effect const* const found = effect_of(function);
  bool const unwanted = found != nullptr && found->sort == effect::kind::takes_handle &&
                        !state().checks.contains(check::leaked_handle);
  return unwanted ? nullptr : found;
}

void on_driver_call(detail::observed_call const& call) noexcept
{
  using kind = effect::kind;
  effect const* const row = watched_effect(call.function);
  if (row == nullptr || (row->sort == kind::moves_stack && !is_test_thread)) { return; }
  if (call.status != CUDA_SUCCESS && row->sort != kind::even_on_failure) { return; }
  bool const takes = row->sort == kind::takes || row->sort == kind::takes_handle;
  event const seen{call, takes ? find_caller() : origin{}, current_holder(), is_test_thread,
                   state().books};
  std::scoped_lock const lock{state().mutex};
  row->apply(seen);
}

void on_context_end(CUcontext context) noexcept
{
  std::scoped_lock const lock{state().mutex};
  state().books.held.end_context(context);
}

bool on_runtime_error_read() noexcept
{
  if (!is_test_thread) { return false; }
  std::scoped_lock const lock{state().mutex};
  state().books.held.release(key_of(resource::last_error, 0));
  return true;
}

bool on_runtime_failure(char const* function, int status) noexcept
{
  if (!is_test_thread || !state().in_test) { return false; }
  leftover left{check::stale_error,
                "the runtime's last error is still set to " + std::to_string(status),
                function,
                find_caller(),
                {}};
  if (state().hooks.clear_last_error != nullptr) { left.undo = state().hooks.clear_last_error; }
  std::scoped_lock const lock{state().mutex};
  state().books.held.release(key_of(resource::last_error, 0));
  state().books.held.acquire(key_of(resource::last_error, 0),
                             {std::move(left), current_holder(), {}});
  return true;
}

auditor::source attach()
{
  char const* const setting = std::getenv("GPUTEST_AUDIT");
  if (setting != nullptr && std::string_view{setting} == "off") { return auditor::source::off; }
  if (setting != nullptr) { state().checks.apply(setting); }
  char const* const strict = std::getenv("GPUTEST_AUDIT_STRICT");
  state().strict = strict != nullptr && std::string_view{strict} != "0";
  if (driver_library() == nullptr) {
    throw std::runtime_error{"there is no CUDA driver (libcuda.so.1)"};
  }
  detail::observer const observer{on_driver_call, on_context_end};
  if (void const* const simulator = dlsym(driver_library(), "gputest_simulator")) {
    static_cast<detail::simulator_interface const*>(simulator)->observe(observer);
    return auditor::source::simulator;
  }
  cupti::attach(state().hooks.cupti, {observer, on_runtime_failure, on_runtime_error_read},
                [](std::string_view function) { return watched_effect(function) != nullptr; });
  return auditor::source::cupti;
}

/// Why the audit cannot judge tests, or "".
std::string obstacle()
{
  std::string reason = state().obstacle;
  if (state().attached == auditor::source::cupti && !cupti::is_attached()) {
    reason = "CUPTI's callbacks have stopped, as they do after cuptiFinalize";
  }
  if (reason.empty()) { return reason; }
  return "gputest cannot audit: " + reason + ". Set GPUTEST_AUDIT=off to run without the audit.";
}

/// What was taken in the running test and is left, under the checks that are on for it.
std::vector<leftover> leftovers(holder by)
{
  std::scoped_lock const lock{state().mutex};
  std::vector<leftover> found;
  auto const add = [&](leftover left) {
    if (state().test_checks.contains(left.fault)) { found.push_back(std::move(left)); }
  };
  for (holding& each : state().books.held.taken_in_test()) {
    bool const blamed = each.by == holder::library && state().strict;
    if ((blamed ? holder::test : each.by) == by) { add(std::move(each.left)); }
  }
  if (by == holder::test) {
    if (auto changed = state().books.known.change(state().books.held)) { add(std::move(*changed)); }
  }
  return found;
}

void append_line(std::string& text, std::string const& line)
{
  if (!line.empty()) { text += (text.empty() ? "" : "\n") + line; }
}

}  // namespace
}  // namespace gputest::audit

using namespace gputest::audit;

char const* gputest_audit_attach(gputest_audit_hooks const* hooks)
{
  is_test_thread = true;
  if (state().attached == auditor::source::none) {
    if (hooks != nullptr) { state().hooks = *hooks; }
    try {
      state().attached = attach();
      state().obstacle.clear();
    } catch (std::exception const& failure) {
      state().obstacle = failure.what();
    }
  }
  return (state().report = obstacle()).c_str();
}

void gputest_audit_begin_test()
{
  std::scoped_lock const lock{state().mutex};
  state().books.held.begin_test();
  state().books.known.accept();
  state().test_checks = state().checks;
  state().in_test = true;
}

void gputest_audit_waive(char const* check)
{
  std::scoped_lock const lock{state().mutex};
  try {
    if (!state().in_test) { throw std::invalid_argument{"only a running test can waive a check"}; }
    state().test_checks.apply(std::string{"-"} + check);
  } catch (std::invalid_argument const& failure) {
    state().bad_waiver = failure.what();
  }
}

bool gputest_audit_would_fail() { return !leftovers(holder::test).empty(); }

char const* gputest_audit_end_test()
{
  // A program that links the adapter twice ends each test twice.
  if (!state().in_test) { return ""; }
  std::string report = obstacle();
  if (!is_test_thread) {
    report = "gputest cannot audit: the tests run on another thread than the one that loaded it";
  }
  if (report.empty()) {
    std::vector<leftover> const left = leftovers(holder::test);
    std::vector<leftover> const kept = leftovers(holder::library);
    for (leftover const& each : left) {
      if (each.undo) { each.undo(); }
    }
    report = describe(left);
    append_line(state().notes, describe(kept));
  }
  state().in_test = false;
  append_line(report, std::exchange(state().bad_waiver, {}));
  return (state().report = report).c_str();
}

void gputest_audit_enter_set_up() { ++set_up_depth; }

void gputest_audit_leave_set_up() { --set_up_depth; }

char const* gputest_audit_notes()
{
  if (state().attached == auditor::source::off) { return "gputest: the audit is off"; }
  if (state().notes.empty()) { return ""; }
  return (state().report =
              "gputest: no test is blamed for what a library kept at its first use:\n" +
              std::exchange(state().notes, {}))
      .c_str();
}
