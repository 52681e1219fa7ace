// HIP takes the accessor from the current device, and Unified Runtime from an argument.
#include <hip/hip_runtime_api.h>
#include <ur_api.h>

void hipLeavesOneDirection(int first, int second) {
  hipSetDevice(first);
  hipDeviceEnablePeerAccess(second, 0);  // expect: gpu-leaked-peer-access
  hipSetDevice(second);
  hipDeviceEnablePeerAccess(first, 0);
  hipDeviceDisablePeerAccess(first);
}

void hipContextCallDoesNothing(hipCtx_t peer) { hipCtxEnablePeerAccess(peer, 0); }

void urArgumentsAreSwapped(ur_device_handle_t user, ur_device_handle_t owner) {
  urUsmP2PEnablePeerAccessExp(user, owner);  // expect: gpu-leaked-peer-access
  urUsmP2PDisablePeerAccessExp(owner, user);
}

void urDisables(ur_device_handle_t user, ur_device_handle_t owner) {
  urUsmP2PEnablePeerAccessExp(user, owner);
  urUsmP2PDisablePeerAccessExp(user, owner);
}
