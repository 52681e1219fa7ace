// libcu++: its pool classes, and its copy of the standard library.
// model: namespaces cuda
// model: headers cuda/*
#pragma once
#pragma clang system_header
#include "../../standins/gpu/model.h"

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

// The object that asks for a pool destroys it.
inline void create_pool(const memory_pool_properties &properties) {
  CUmemoryPool pool;
  cuMemPoolCreate(&pool, (const CUmemPoolProps *)&properties);
  gpu_tidy_model::forget(pool);
}

struct device_memory_pool {
  device_memory_pool(memory_pool_properties properties = {}) { create_pool(properties); }
  device_memory_pool(device_ref, memory_pool_properties properties = {}) { create_pool(properties); }
  device_memory_pool(int, memory_pool_properties properties = {}) { create_pool(properties); }
  ~device_memory_pool() {}
};

struct pinned_memory_pool {
  pinned_memory_pool(memory_pool_properties properties = {}) { create_pool(properties); }
  pinned_memory_pool(device_ref, memory_pool_properties properties = {}) { create_pool(properties); }
  pinned_memory_pool(int, memory_pool_properties properties = {}) { create_pool(properties); }
  ~pinned_memory_pool() {}
};

struct shared_device_memory_pool {
  shared_device_memory_pool(memory_pool_properties properties = {}) { create_pool(properties); }
  shared_device_memory_pool(device_ref, memory_pool_properties properties = {}) { create_pool(properties); }
  shared_device_memory_pool(int, memory_pool_properties properties = {}) { create_pool(properties); }
  ~shared_device_memory_pool() {}
};

struct shared_pinned_memory_pool {
  shared_pinned_memory_pool(memory_pool_properties properties = {}) { create_pool(properties); }
  shared_pinned_memory_pool(device_ref, memory_pool_properties properties = {}) { create_pool(properties); }
  shared_pinned_memory_pool(int, memory_pool_properties properties = {}) { create_pool(properties); }
  ~shared_pinned_memory_pool() {}
};

// A managed pool can have no cap.
struct managed_memory_pool {
  managed_memory_pool(memory_pool_properties properties = {}) { gpu_tidy_model::forget(properties); }
  ~managed_memory_pool() {}
};

struct shared_managed_memory_pool {
  shared_managed_memory_pool(memory_pool_properties properties = {}) { gpu_tidy_model::forget(properties); }
  ~shared_managed_memory_pool() {}
};

// Where older releases have them.
namespace experimental {
using namespace ::cuda;
}
} // namespace cuda
