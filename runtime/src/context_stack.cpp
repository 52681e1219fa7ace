#include <gputest/detail/boundary.hpp>
#include <gputest/error.hpp>

#include <algorithm>

namespace gputest::detail {
namespace {

/// The driver shows only the top of the stack, so reading it means emptying it.
std::vector<CUcontext> pop_all()
{
  std::vector<CUcontext> stack;
  CUcontext top{};
  while (cuCtxGetCurrent(&top) == CUDA_SUCCESS && top != nullptr) {
    stack.push_back(top);
    if (cuCtxPopCurrent(&top) != CUDA_SUCCESS) { break; }
  }
  std::reverse(stack.begin(), stack.end());
  return stack;
}

void push_all(std::vector<CUcontext> const& stack)
{
  for (CUcontext context : stack) { GPUTEST_CHECK_CLEANUP(cuCtxPushCurrent(context)); }
}

std::string describe_current()
{
  CUdevice device{};
  if (cuCtxGetDevice(&device) != CUDA_SUCCESS) { return "no live context"; }
  return "a context of device " + std::to_string(device);
}

}  // namespace

std::vector<CUcontext> context_stack()
{
  std::vector<CUcontext> stack = pop_all();
  push_all(stack);
  return stack;
}

std::string repair_context_stack(std::vector<CUcontext> const& expected)
{
  std::string const current = describe_current();
  std::vector<CUcontext> const found = pop_all();
  push_all(expected);
  if (found == expected) { return {}; }
  if (found.size() < expected.size()) { return "the test popped a context that it did not push"; }
  return "the test left " + current + " current, " +
         (found.size() > expected.size() ? "pushed or created and never popped"
                                         : "in place of the one it started in");
}

}  // namespace gputest::detail
