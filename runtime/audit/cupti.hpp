#pragma once

#include <gputest/detail/observer.hpp>

#include <functional>
#include <string_view>

// Watches a real driver, and every copy of the CUDA runtime above it, through CUPTI's callbacks.
namespace gputest::audit::cupti {

struct subscription {
  detail::observer driver;
  // These two return whether the last error of the calling thread is of interest.
  bool (*runtime_failed)(char const* function, int status) noexcept;
  bool (*runtime_error_read)() noexcept;
};

/// Tries `preferred`, if it is not null, before the usual places. Only the driver functions that
/// are `wanted` are reported, and so only they are slowed.
/// @throws std::runtime_error, which says why it cannot attach.
void attach(char const* preferred, subscription const& to,
            std::function<bool(std::string_view)> const& wanted);

/// Whether callbacks still come. Any part of a program can end them, with `cuptiFinalize`.
[[nodiscard]] bool is_attached();

}  // namespace gputest::audit::cupti
