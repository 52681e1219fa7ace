#pragma once

#include <gputest/detail/observer.hpp>

#include "contexts.hpp"
#include "ledger.hpp"

#include <set>
#include <string_view>
#include <utility>

namespace gputest::audit {

/// All that the audit knows of the driver's state.
struct records {
  ledger held;
  contexts known;
  std::set<std::pair<CUmemoryPool, CUdevice>> pool_devices;
};

/// A driver call, and the books to enter it in.
struct event {
  detail::observed_call const& call;
  origin caller;
  holder by;
  bool on_test_thread;
  records& books;
};

/// What a driver function does to the state that tests share.
struct effect {
  enum class kind {
    other,
    takes,         ///< Its caller is worth finding.
    takes_handle,  ///< The same, but watched only for `gpu-leaked-handle`.
    moves_stack,   ///< Of interest only on the thread that runs the tests.
    even_on_failure,
  };

  kind sort;
  void (*apply)(event const& seen);
};

/// Null for a function that changes nothing of interest.
[[nodiscard]] effect const* effect_of(std::string_view function);

}  // namespace gputest::audit
