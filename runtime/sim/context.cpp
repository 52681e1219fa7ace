#include "driver.hpp"
#include "observed.hpp"

using namespace gputest::sim;

namespace {

std::vector<CUcontext>& context_stack()
{ return state().context_stacks[std::this_thread::get_id()]; }

void start_context(CUcontext handle, CUdevice device)
{
  find_device(device);
  context& created = state().contexts[handle];
  created.device = device;
  created.legacy = {fresh_id(), handle, stream::kind::legacy, {}};
  created.imports = {fresh_id(), handle, stream::kind::non_blocking, {}};
}

/// Ends a context and all that belongs to it. Pool memory belongs to none.
void end_context(CUcontext handle)
{
  wait_for(find_context(handle).all_work);
  report_context_end(handle);
  auto const belongs = [handle](auto const& object) { return object.context == handle; };
  erase_values_if(state().streams, belongs);
  erase_values_if(state().events, belongs);
  erase_values_if(state().registrations, belongs);
  std::vector<CUdeviceptr> freed;
  for (auto const& [address, memory] : state().allocations) {
    if (belongs(memory) && !memory.from) { freed.push_back(address); }
  }
  for (CUdeviceptr const address : freed) { remove_allocation(address); }
  state().contexts.erase(handle);
  for (auto& [other, accessor] : state().contexts) { accessor.peers.erase(handle); }
}

void synchronize(CUcontext handle)
{
  for (auto const& [name, queue] : state().streams) {
    require(!queue.capturing || queue.context != handle, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
  }
  wait_for(find_context(handle).all_work);
}

}  // namespace

context& gputest::sim::find_context(CUcontext handle)
{ return look_up(state().contexts, handle, CUDA_ERROR_INVALID_CONTEXT); }

CUcontext gputest::sim::current_context()
{
  require(!context_stack().empty(), CUDA_ERROR_INVALID_CONTEXT);
  look_up(state().contexts, context_stack().back(), CUDA_ERROR_CONTEXT_IS_DESTROYED);
  return context_stack().back();
}

#if CUDA_VERSION >= 13000
CUresult cuCtxCreate(CUcontext* result, CUctxCreateParams* params, unsigned flags, CUdevice device)
{
  observed const call{__func__, result, params, flags, device};
#else
CUresult cuCtxCreate(CUcontext* result, unsigned flags, CUdevice device)
{
  observed const call{__func__, result, flags, device};
#endif
  return entry_point(call, [&] {
    deref(result) = fresh_handle<CUcontext>();
    start_context(*result, device);
    context_stack().push_back(*result);
  });
}

CUresult cuCtxDestroy(CUcontext handle)
{
  return entry_point({__func__, handle}, [&] {
    require(find_device(find_context(handle).device).primary != handle, CUDA_ERROR_INVALID_CONTEXT);
    end_context(handle);
    if (!context_stack().empty() && context_stack().back() == handle) {
      context_stack().pop_back();
    }
  });
}

CUresult cuDevicePrimaryCtxRetain(CUcontext* result, CUdevice ordinal)
{
  return entry_point({__func__, result, ordinal}, [&] {
    device& owner = find_device(ordinal);
    if (owner.primary == nullptr) { owner.primary = fresh_handle<CUcontext>(); }
    deref(result) = owner.primary;
    if (owner.retains++ == 0) { start_context(owner.primary, ordinal); }
  });
}

CUresult cuDevicePrimaryCtxRelease(CUdevice ordinal)
{
  return entry_point({__func__, ordinal}, [&] {
    device& owner = find_device(ordinal);
    require(owner.retains > 0, CUDA_ERROR_INVALID_CONTEXT);
    if (--owner.retains == 0) { end_context(owner.primary); }
  });
}

// The references stay, and so does the handle: to them the context is simply new.
CUresult cuDevicePrimaryCtxReset(CUdevice ordinal)
{
  return entry_point([&] {
    device const& owner = find_device(ordinal);
    if (owner.retains == 0) { return; }
    end_context(owner.primary);
    start_context(owner.primary, ordinal);
  });
}

CUresult cuCtxPushCurrent(CUcontext handle)
{
  return entry_point({__func__, handle}, [&] {
    find_context(handle);
    context_stack().push_back(handle);
  });
}

CUresult cuCtxPopCurrent(CUcontext* popped)
{
  return entry_point({__func__, popped}, [&] {
    require(!context_stack().empty(), CUDA_ERROR_INVALID_CONTEXT);
    if (popped != nullptr) { *popped = context_stack().back(); }
    context_stack().pop_back();
  });
}

CUresult cuCtxSetCurrent(CUcontext handle)
{
  return entry_point({__func__, handle}, [&] {
    if (handle != nullptr) { find_context(handle); }
    if (!context_stack().empty()) { context_stack().pop_back(); }
    if (handle != nullptr) { context_stack().push_back(handle); }
  });
}

CUresult cuCtxGetCurrent(CUcontext* result)
{
  return entry_point(
      [&] { deref(result) = context_stack().empty() ? nullptr : context_stack().back(); });
}

CUresult cuCtxGetDevice(CUdevice* result)
{
  return entry_point([&] { deref(result) = find_context(current_context()).device; });
}

CUresult cuCtxSynchronize()
{
  return entry_point([] { synchronize(current_context()); });
}

#if CUDA_VERSION >= 13000
CUresult cuCtxGetDevice_v2(CUdevice* result, CUcontext handle)
{
  return entry_point(
      [&] { deref(result) = find_context(handle != nullptr ? handle : current_context()).device; });
}

CUresult cuCtxSynchronize_v2(CUcontext handle)
{
  return entry_point([&] { synchronize(handle != nullptr ? handle : current_context()); });
}
#endif

CUresult cuCtxEnablePeerAccess(CUcontext owner, unsigned flags)
{
  return entry_point({__func__, owner}, [&] {
    require(flags == 0);
    context& accessor = find_context(current_context());
    require(are_peers(accessor.device, find_context(owner).device),
            CUDA_ERROR_PEER_ACCESS_UNSUPPORTED);
    require(accessor.peers.insert(owner).second, CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED);
  });
}

CUresult cuCtxDisablePeerAccess(CUcontext owner)
{
  return entry_point({__func__, owner}, [&] {
    require(find_context(current_context()).peers.erase(owner) == 1,
            CUDA_ERROR_PEER_ACCESS_NOT_ENABLED);
  });
}
