// Thrust, CUB and libcu++'s streams and events.
#include <cub/device/device_scan.cuh>
#include <cuda/stream_ref>
#include <cuda_runtime.h>
#include <gtest/gtest.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/fill.h>
#include <thrust/host_vector.h>
#include <thrust/reduce.h>

static cudaStream_t sideStream() {
  cudaStream_t side;
  cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking);
  return side;
}

TEST(Thrust, NosyncLeavesWorkPending) {
  int *cells;
  cudaMallocManaged(&cells, 64);
  thrust::fill(thrust::cuda::par_nosync.on(sideStream()), cells, cells + 16, 7);
  EXPECT_EQ(cells[3], 7); // expect: gpu-unsynced-host-read
}

TEST(Thrust, AnyOtherPolicyWaits) {
  int *cells;
  cudaMallocManaged(&cells, 64);
  thrust::fill(thrust::cuda::par.on(sideStream()), cells, cells + 16, 7);
  EXPECT_EQ(cells[3], 7);
}

TEST(Thrust, AnElementIsReadOnTheDefaultStream) {
  thrust::device_vector<int> cells(16);
  cudaStream_t side = sideStream();
  cudaMemsetAsync(thrust::raw_pointer_cast(cells.data()), 0, 64, side);
  const int first = cells[0]; // expect: gpu-stream-race
  EXPECT_EQ(first, 0);
}

TEST(Thrust, TakingItsAddressReadsNothing) {
  thrust::device_vector<int> cells(16);
  cudaStream_t side = sideStream();
  cudaMemsetAsync(thrust::raw_pointer_cast(&cells[0]), 0, 64, side);
  cudaMemsetAsync(thrust::raw_pointer_cast(&cells[0]), 1, 64, side);
  cuda::stream_ref(side).sync();
  const thrust::host_vector<int> seen = cells;
  EXPECT_NE(seen[0], 0);
}

TEST(Thrust, ACopyToTheHostRaces) {
  thrust::device_vector<int> cells(16);
  thrust::fill(thrust::cuda::par_nosync.on(sideStream()), cells.begin(), cells.end(), 7);
  const thrust::host_vector<int> seen = cells; // expect: gpu-stream-race
  EXPECT_EQ(seen[0], 7);
}

TEST(Thrust, AReductionOnTheSameStreamIsOrdered) {
  thrust::device_vector<int> cells(16);
  cudaStream_t side = sideStream();
  thrust::fill(thrust::cuda::par_nosync.on(side), cells.begin(), cells.end(), 1);
  EXPECT_EQ(thrust::reduce(thrust::cuda::par.on(side), cells.begin(), cells.end()), 16);
}

TEST(Cub, AskingForStorageDoesNoWork) {
  int *in, *out;
  cudaMallocManaged(&in, 64);
  cudaMallocManaged(&out, 64);
  void *storage = nullptr;
  size_t bytes = 0;
  cub::DeviceScan::InclusiveSum(storage, bytes, in, out, 16);
  EXPECT_EQ(out[0], 0);
  ASSERT_GT(bytes, 0u);
  cudaMalloc(&storage, bytes);
  cub::DeviceScan::InclusiveSum(storage, bytes, in, out, 16);
  EXPECT_EQ(out[15], 0); // expect: gpu-unsynced-host-read
}

TEST(Cub, ItsStreamIsTheLastArgument) {
  int *in, *out;
  cudaMallocManaged(&in, 64);
  cudaMallocManaged(&out, 64);
  void *storage;
  size_t bytes = 4096;
  cudaMalloc(&storage, bytes);
  cudaStream_t side = sideStream();
  cub::DeviceScan::InclusiveSum(storage, bytes, in, out, 16, side);
  cudaStreamSynchronize(0);
  EXPECT_EQ(out[15], 0); // expect: gpu-unsynced-host-read
  cub::DeviceScan::InclusiveSum(storage, bytes, in, out, 16, side);
  cudaStreamSynchronize(side);
  EXPECT_EQ(out[15], 0);
}

namespace thrust {
static void fill_by_hand(int *cells) { cudaMemcpyAsync(cells, cells + 1, 4, cudaMemcpyDefault); }

TEST(Thrust, ItsOwnTestsAreFollowed) {
  int *cells;
  cudaMallocManaged(&cells, 64);
  fill_by_hand(cells);
  EXPECT_EQ(*cells, 0); // expect: gpu-unsynced-host-read
}
} // namespace thrust
