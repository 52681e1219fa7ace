#pragma once

#include "checks.hpp"
#include "origin.hpp"

#include <functional>
#include <string>

namespace gputest::audit {

/// Something that a test would leave to the next one, if it ended now.
struct leftover {
  check fault;
  std::string text;      ///< As in "a memory pool is not destroyed". Empty if another says it.
  char const* function;  ///< The call that made it.
  origin caller;
  /// Puts a setting back. Objects have none: the program may still hold their handles.
  std::function<void()> undo;
};

}  // namespace gputest::audit
