#include "contexts.hpp"

#include "driver.hpp"

#include <algorithm>

namespace gputest::audit {
namespace {

void restore(std::vector<contexts::entry> const& now, std::vector<contexts::entry> const& found)
{
  CUcontext context{};
  for (std::size_t depth = now.size(); depth > 0; --depth) {
    GPUTEST_DRIVER(cuCtxPopCurrent, &context);
  }
  for (contexts::entry const& each : found) { GPUTEST_DRIVER(cuCtxPushCurrent, each.context); }
  // With no context current, the runtime could go back to the device that it last set.
  if (found.empty() && now.front().by_runtime &&
      GPUTEST_DRIVER(cuDevicePrimaryCtxRetain, &context, 0) == CUDA_SUCCESS) {
    GPUTEST_DRIVER(cuCtxSetCurrent, context);
  }
}

}  // namespace

contexts::facts contexts::facts_of(CUcontext context) const
{
  auto const found = known_.find(context);
  return found != known_.end() ? found->second : facts{CU_DEVICE_INVALID, false};
}

std::string contexts::device_name(CUcontext context) const
{
  CUdevice const device = facts_of(context).device;
  return device == CU_DEVICE_INVALID ? "an unknown device" : "device " + std::to_string(device);
}

void contexts::push(entry top)
{
  top.pushed = true;
  stack_.push_back(top);
}

void contexts::pop(char const* function)
{
  if (!stack_.empty()) { stack_.pop_back(); }
  last_pop_ = function;
}

void contexts::set_current(entry top)
{
  if (!stack_.empty() && stack_.back() == top) { return; }
  pop(top.function);
  if (top.context != nullptr) { stack_.push_back(top); }
}

void contexts::pop_if_current(CUcontext context, char const* function)
{
  if (!stack_.empty() && stack_.back().context == context) { pop(function); }
}

void contexts::accept()
{
  // A stack that was put back is still the work of whoever first built it.
  if (stack_ == found_) { stack_ = found_; }
  found_ = stack_;
}

/// The CUDA runtime takes an empty stack to mean device 0, and sets that context at its first use.
bool contexts::is_lazy_default(std::vector<entry> const& stack) const
{
  if (stack.size() != 1) { return stack.empty(); }
  facts const only = facts_of(stack[0].context);
  return (stack[0].by_test || stack[0].by_runtime) && !stack[0].pushed && only.primary &&
         only.device == 0;
}

/// Whether a set-up or a library's first use has made this context current for good.
bool contexts::is_kept(entry top, ledger const& held) const
{
  facts const known = facts_of(top.context);
  key const name = known.primary ? key_of(resource::primary_reference, known.device)
                                 : key_of(resource::context, top.context);
  return !top.by_test || (top.pushed && held.newly_kept(name));
}

leftover contexts::describe(std::vector<entry> const& left) const
{
  if (left.size() < found_.size()) {
    return {check::leaked_context,
            "a context that the test found current is popped",
            last_pop_,
            {},
            {}};
  }
  auto const [now, before] = std::mismatch(left.begin(), left.end(), found_.begin(), found_.end());
  auto const pushed = std::find_if(now, left.end(), [](entry each) { return each.pushed; });
  if (pushed != left.end() && left.size() > found_.size()) {
    return {check::leaked_context,
            "a context of " + device_name(pushed->context) + " is pushed and not popped",
            pushed->function,
            {},
            {}};
  }
  entry const changed = *now;
  CUdevice const device = facts_of(changed.context).device;
  CUdevice const started_on = before != found_.end() ? facts_of(before->context).device : 0;
  if (device != started_on && device != CU_DEVICE_INVALID) {
    return {check::unrestored_device,
            device_name(changed.context) + " is left current",
            changed.function,
            {},
            {}};
  }
  return {check::leaked_context,
          "another context of " + device_name(changed.context) + " is left current",
          changed.function,
          {},
          {}};
}

std::optional<leftover> contexts::change(ledger const& held) const
{
  std::vector<entry> left = stack_;
  while (left.size() > found_.size() && is_kept(left.back(), held)) { left.pop_back(); }
  bool const replaced_by_set_up =
      !left.empty() && left.size() == found_.size() && !left.back().by_test;
  if (left == found_ || replaced_by_set_up || (is_lazy_default(left) && is_lazy_default(found_))) {
    return std::nullopt;
  }
  leftover changed = describe(left);
  // A context that was created, and so pushed, is one mistake: the ledger reports it.
  if (left.size() == found_.size() + 1 && plain_name(changed.function) == "cuCtxCreate" &&
      held.holds(key_of(resource::context, left.back().context))) {
    changed.text.clear();
  }
  changed.undo = [now = stack_, found = found_] { restore(now, found); };
  return changed;
}

}  // namespace gputest::audit
