#pragma once

#include <gputest/detail/process.hpp>
#include <gputest/fixture.hpp>

#include <gtest/gtest.h>

#include <chrono>
#include <string>

namespace gputest {

/// What a child process does. `GPUTEST_CHILD` defines one.
class child_role {
 public:
  using body_type = void (*)(channel const& parent);

  /// The role becomes a test only in a process spawned to play it, so it needs no special `main`
  /// and shows in no list of tests.
  child_role(char const* name, body_type body, char const* file, int line) : name_{name}
  {
    if (!detail::plays_role(name)) { return; }
    ::testing::RegisterTest(detail::child_suite, name, nullptr, nullptr, file, line,
                            [body] { return new player{body}; });
  }

  [[nodiscard]] char const* name() const noexcept { return name_; }

 private:
  class player : public test {
   public:
    explicit player(body_type body) : body_{body} {}

   private:
    void TestBody() override { body_(detail::connect_to_parent()); }

    void TearDown() override
    {
      source_line const where = detail::running_test();
      if (IsSkipped()) {
        ADD_FAILURE_AT(where.file, where.line) << "a child cannot skip: skip in the parent instead";
      }
    }

    body_type body_;
  };

  char const* name_;
};

/// A child process that plays `role`, and the channel to it.
///
/// If the child fails an assertion, crashes or outlives `time_limit`, the running test fails with
/// the child's output. Declare it after what it imports, so that it ends first.
class child : public detail::process {
 public:
  explicit child(child_role const& role,
                 std::chrono::milliseconds time_limit = std::chrono::minutes{1},
                 source_line where = source_line::current())
      : process{role.name(), time_limit}, where_{where}
  {
  }

  ~child() { join(); }

  /// Waits for the child to end. Nothing can be sent to it afterwards.
  void join()
  {
    std::string const failure = finish();
    if (!failure.empty()) { ADD_FAILURE_AT(where_.file, where_.line) << failure; }
  }

 private:
  source_line where_;
};

}  // namespace gputest

/// Defines the role `name`, which must be unique in the program. The body that follows runs as a
/// `gputest::test` of its own, and reaches the spawning test through the channel `parent`.
#define GPUTEST_CHILD(name)                                                                 \
  static void gputest_child_##name(::gputest::channel const& parent);                       \
  static ::gputest::child_role const name{#name, gputest_child_##name, __FILE__, __LINE__}; \
  static void gputest_child_##name([[maybe_unused]] ::gputest::channel const& parent)
