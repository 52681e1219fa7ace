// What the stand-ins for Catch2, doctest and Boost.Test share. Assertions are recognised by
// name, so a macro need only keep its operands.
#pragma once
#pragma clang system_header
#ifndef GPU_TIDY_PRELUDE
#include <sstream>
#include <string>
#include <vector>
#endif

#define GPU_TIDY_JOIN2(a, b) a##b
#define GPU_TIDY_JOIN(a, b) GPU_TIDY_JOIN2(a, b)
#define GPU_TIDY_NAME GPU_TIDY_JOIN(__gpu_tidy_test, __COUNTER__)
#define GPU_TIDY_EVALUATE(...) do { (void)(__VA_ARGS__); } while (false)
#define GPU_TIDY_TEST_TRUE(...) do { (void)static_cast<bool>(__VA_ARGS__); } while (false)
#define GPU_TIDY_NOTHING do { } while (false)
#define GPU_TIDY_METHOD(Class, ...)                                            \
  namespace {                                                                  \
  struct Class : public __VA_ARGS__ { void test(); };                          \
  auto GPU_TIDY_JOIN(Class, _made) = [] { Class{}; };                          \
  }                                                                            \
  void Class::test()
#define GPU_TIDY_TEMPLATE(Name, Parameter, ...)                                \
  template <class Parameter> static void Name();                               \
  template <class... Ts> static auto GPU_TIDY_JOIN(Name, _all)() {             \
    (Name<Ts>(), ...);                                                         \
    return 0;                                                                  \
  }                                                                            \
  static int GPU_TIDY_JOIN(Name, _made) =                                      \
      GPU_TIDY_JOIN(Name, _all)<__VA_ARGS__>();                                \
  template <class Parameter> static void Name()
