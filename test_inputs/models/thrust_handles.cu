// checks: gpu-leaked-handle
#include <cuda_runtime.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/fill.h>

void aPolicyOnlyBorrowsItsStream() {
  thrust::device_vector<int> cells(4);
  cudaStream_t stream;
  cudaStreamCreate(&stream);  // expect: gpu-leaked-handle
  thrust::fill(thrust::cuda::par.on(stream), cells.begin(), cells.end(), 1);
}

template <class Policy> void soDoesOneOfUnknownType(Policy policy) {
  thrust::device_vector<int> cells(4);
  cudaStream_t stream;
  cudaStreamCreate(&stream);  // expect: gpu-leaked-handle
  auto bound = policy.on(stream);
  thrust::fill(bound, cells.begin(), cells.end(), 1);
}

void withTheDefaultPolicy() { soDoesOneOfUnknownType(thrust::cuda::par); }
