#pragma once

#include <gputest/audit.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace gputest::audit {

/// Who made a call. The driver, the CUDA runtime and language bindings only pass calls on.
struct origin {
  std::string library;                         ///< Empty if the program made the call itself.
  std::string site;                            ///< Tells one way through that library from another.
  std::string place;                           ///< The `file:line` that an interpreter gave.
  std::vector<std::uintptr_t> program_frames;  ///< Offsets in the executable, innermost first.
  bool shared_runtime{};  ///< The call went through libcudart.so, and not a private copy.
};

/// The origin of the call that is being observed.
[[nodiscard]] origin find_origin(decltype(gputest_audit_hooks::locate) locate);

/// The `file:line` of the call in the user's code; empty without debug information or addr2line.
[[nodiscard]] std::string place_of(origin const& caller);

}  // namespace gputest::audit
