#pragma once

#include "ledger.hpp"

#include <cuda.h>

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace gputest::audit {

/// The devices of contexts, and a copy of the test thread's context stack. The driver shows only
/// the top of the real one.
class contexts {
 public:
  struct entry {
    CUcontext context;
    char const* function;
    bool by_test;
    bool by_runtime;
    bool pushed{};  ///< Rather than put in the place of another, or of none.

    friend bool operator==(entry const& a, entry const& b) { return a.context == b.context; }
  };

  void add(CUcontext context, CUdevice device, bool primary)
  { known_[context] = {device, primary}; }
  [[nodiscard]] std::string device_name(CUcontext context) const;

  void push(entry top);
  void pop(char const* function);
  void set_current(entry top);
  void pop_if_current(CUcontext context, char const* function);

  /// The stack as it is now is the one that the test must leave.
  void accept();

  /// How the test has changed the stack, if the next one could tell.
  [[nodiscard]] std::optional<leftover> change(ledger const& held) const;

 private:
  struct facts {
    CUdevice device;
    bool primary;
  };

  [[nodiscard]] facts facts_of(CUcontext context) const;
  [[nodiscard]] bool is_lazy_default(std::vector<entry> const& stack) const;
  [[nodiscard]] bool is_kept(entry top, ledger const& held) const;
  [[nodiscard]] leftover describe(std::vector<entry> const& left) const;

  std::map<CUcontext, facts> known_;
  std::vector<entry> stack_;
  std::vector<entry> found_;
  char const* last_pop_{};
};

}  // namespace gputest::audit
