#pragma once

#include <gputest/audit.hpp>

#include <pthread.h>

#include <cstdint>
#include <cstdio>

// The part of an adapter that is the same for every C++ framework. It is compiled into the test
// program, and so is kept to C++14.
namespace gputest {
namespace adapter {

/// The program's own copy of the runtime, if it has one.
[[gnu::weak]] int get_last_error() __asm__("cudaGetLastError");

// What a static variable's initialiser or a `std::call_once` makes is meant to last, though the
// first test to pass by runs it. The link options of the CMake target bring those calls here.
int real_guard_acquire(std::int64_t* guard) __asm__("__real___cxa_guard_acquire");
void real_guard_release(std::int64_t* guard) __asm__("__real___cxa_guard_release");
void real_guard_abort(std::int64_t* guard) __asm__("__real___cxa_guard_abort");
int real_once(pthread_once_t* flag, void (*function)()) __asm__("__real_pthread_once");
int guard_acquire(std::int64_t* guard) __asm__("__wrap___cxa_guard_acquire");
void guard_release(std::int64_t* guard) __asm__("__wrap___cxa_guard_release");
void guard_abort(std::int64_t* guard) __asm__("__wrap___cxa_guard_abort");
int once(pthread_once_t* flag, void (*function)()) __asm__("__wrap_pthread_once");

[[gnu::used]] inline int guard_acquire(std::int64_t* guard)
{
  int const initialises = real_guard_acquire(guard);
  if (initialises != 0) { gputest_audit_enter_set_up(); }
  return initialises;
}

[[gnu::used]] inline void guard_release(std::int64_t* guard)
{
  gputest_audit_leave_set_up();
  real_guard_release(guard);
}

[[gnu::used]] inline void guard_abort(std::int64_t* guard)
{
  gputest_audit_leave_set_up();
  real_guard_abort(guard);
}

[[gnu::used]] inline int once(pthread_once_t* flag, void (*function)())
{
  struct set_up_scope {
    set_up_scope() { gputest_audit_enter_set_up(); }
    ~set_up_scope() { gputest_audit_leave_set_up(); }
  } const scope;
  return real_once(flag, function);
}

/// Runs before the program's own static initialisers, to see what they set up. If it cannot attach,
/// each test fails with the reason.
[[gnu::constructor(101)]] static void attach()
{
  gputest_audit_hooks hooks{};
  if (get_last_error != nullptr) {
    hooks.clear_last_error = [] { get_last_error(); };
  }
  gputest_audit_attach(&hooks);
}

inline void print_notes()
{
  char const* const notes = gputest_audit_notes();
  if (*notes != '\0') { std::fprintf(stderr, "%s\n", notes); }
}

}  // namespace adapter
}  // namespace gputest
