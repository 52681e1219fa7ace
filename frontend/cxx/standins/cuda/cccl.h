// Stands in for CCCL's <cuda/...> headers: its pool classes, and its copy of
// the standard library.
#pragma once
#pragma clang system_header
#include "../cuda_runtime.h"

namespace std {}
namespace cuda {
namespace std {
using namespace ::std;
}

struct device_ref {
  constexpr device_ref(int) {}
};
extern const device_ref devices[];

struct memory_pool_properties {
  size_t initial_pool_size = 0;
  size_t release_threshold = ~size_t{};
  cudaMemAllocationHandleType allocation_handle_type = cudaMemHandleTypeNone;
  size_t max_pool_size = 0;
};

#define GPU_TIDY_POOL(name, Place)                                             \
  struct name {                                                                \
    name(memory_pool_properties = {});                                         \
    name(Place, memory_pool_properties = {});                                  \
    ~name();                                                                   \
  };
GPU_TIDY_POOL(device_memory_pool, device_ref)
GPU_TIDY_POOL(pinned_memory_pool, int)
GPU_TIDY_POOL(shared_device_memory_pool, device_ref)
GPU_TIDY_POOL(shared_pinned_memory_pool, int)
struct managed_memory_pool {
  managed_memory_pool(memory_pool_properties = {});
  ~managed_memory_pool();
};

namespace experimental {
using namespace ::cuda;
}
} // namespace cuda
