// CCCL's pool classes create a pool when they are constructed.
#include <cuda/memory_pool>
#include <memory>

void defaultProperties() {
  cuda::device_memory_pool pool{0};  // expect: gpu-uncapped-pool
}

void initialSizeIsNoCap() {
  cuda::memory_pool_properties properties{1 << 20};  // expect: gpu-uncapped-pool
  cuda::device_memory_pool pool{0, properties};
}

void cappedByName() {
  cuda::memory_pool_properties properties;
  properties.max_pool_size = 1 << 20;
  cuda::device_memory_pool device{0, properties};
  cuda::pinned_memory_pool pinned{0, properties};
}

void cappedByPosition() {
  cuda::device_memory_pool pool{0, {0, 0, cudaMemHandleTypeNone, 1 << 20}};
}

void pinnedPool() {
  cuda::pinned_memory_pool pool{0, {.release_threshold = 0}};  // expect: gpu-uncapped-pool
}

void onTheHeap() {
  auto pool = std::make_unique<cuda::device_memory_pool>(0);  // expect: gpu-uncapped-pool
}

void managedPoolsTakeNoCap() {
  cuda::managed_memory_pool plain{};
  cuda::memory_pool_properties properties;
  cuda::managed_memory_pool configured{properties};
}
