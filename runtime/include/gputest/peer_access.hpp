#pragma once

#include <gputest/capabilities.hpp>

#include <cstddef>
#include <vector>

namespace gputest {
namespace detail {

/// The directions that a guard enabled. A class of its own, so that they are also disabled when the
/// guard's constructor throws half way.
class peer_links : immovable {
 public:
  explicit peer_links(source_line where) : where_{where} {}

  ~peer_links()
  {
    for (link const& enabled : enabled_) {
      cleanup_scope const scope{enabled.accessor, where_};
      GPUTEST_CHECK_CLEANUP_AT(where_, cuCtxDisablePeerAccess(enabled.owner.handle()));
    }
  }

  void enable(context_view accessor, context_view owner)
  {
    if (accessor.device() == owner.device()) { return; }
    context_scope const scope{accessor, where_};
    CUresult const status = cuCtxEnablePeerAccess(owner.handle(), 0);
    if (status == CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED) { return; }
    if (status != CUDA_SUCCESS && !can_access_peer(accessor.device(), owner.device(), where_)) {
      return;
    }
    check(status, {"cuCtxEnablePeerAccess", where_.file, where_.line});
    enabled_.push_back(link{accessor, owner});
  }

  [[nodiscard]] std::size_t size() const noexcept { return enabled_.size(); }

 private:
  struct link {
    context_view accessor;
    context_view owner;
  };

  std::vector<link> enabled_;
  source_line where_;
};

}  // namespace detail

/// Lets each of a set of contexts access the others' memory until the end of the scope.
///
/// Duplicates and pairs that are not capable are ignored. Access that was already enabled is left
/// enabled. The contexts must outlive the guard.
class peer_access {
 public:
  explicit peer_access(std::vector<context_view> const& contexts,
                       source_line where = source_line::current())
      : links_{where}
  {
    for (context_view const& accessor : contexts) {
      for (context_view const& owner : contexts) { links_.enable(accessor, owner); }
    }
  }

  /// How many directions this guard enabled, and will disable.
  [[nodiscard]] std::size_t enabled_count() const noexcept { return links_.size(); }

 private:
  detail::peer_links links_;
};

}  // namespace gputest
