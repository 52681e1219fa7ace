// The parts of libcu++ that are newer than the CUDA 13.0 toolkit.
#include <cuda/buffer>
#include <cuda/launch>
#include <cuda/memory_pool>
#include <cuda/stream>
#include <gtest/gtest.h>

__global__ void set(int *cell) { *cell = 1; }

TEST(Streams, AnEventOrdersTwo) {
  cuda::stream first{cuda::devices[0]}, second{cuda::devices[0]};
  int *cell;
  cudaMalloc(&cell, 4);
  set<<<1, 1, 0, first.get()>>>(cell);
  second.wait(first.record_event());
  set<<<1, 1, 0, second.get()>>>(cell);
  first.wait(second);
  set<<<1, 1, 0, first.get()>>>(cell);
  set<<<1, 1, 0, second.get()>>>(cell); // expect: gpu-stream-race
}

TEST(Streams, ALaunchIsWaitedFor) {
  cuda::stream own{cuda::devices[0]};
  int *cell;
  cudaMallocManaged(&cell, 4);
  cuda::launch(own, cuda::distribute<32>(1), set, cell);
  cuda::event done{own};
  done.sync();
  EXPECT_EQ(*cell, 1);
  cuda::launch(own, cuda::distribute<32>(1), set, cell);
  done.sync();
  EXPECT_EQ(*cell, 1); // expect: gpu-unsynced-host-read
}

TEST(Pools, AGrantOnTheDefaultPoolOutlastsTheTest) {
  auto pool = cuda::device_default_memory_pool(cuda::devices[0]);
  pool.enable_access_from(cuda::devices[1]); // expect: gpu-leaked-peer-access
}

TEST(Pools, AGrantToAllPeersCoversEach) {
  auto pool = cuda::device_default_memory_pool(cuda::devices[0]);
  const auto peers = cuda::devices[0].peers();
  pool.enable_access_from(peers);
  cuda::stream remote{peers.front()};
  int *cell = static_cast<int *>(pool.allocate(remote, 4));
  set<<<1, 1, 0, remote.get()>>>(cell);
  pool.deallocate(remote, cell, 4);
  remote.sync();
  pool.disable_access_from(peers);
}

TEST(Pools, APeerNeedsAGrant) {
  cuda::memory_pool_properties capped{};
  capped.max_pool_size = 1 << 25;
  cuda::device_memory_pool pool{cuda::devices[0], capped};
  cuda::stream remote{cuda::devices[0].peers().front()};
  int *cell = static_cast<int *>(pool.allocate_sync(4));
  set<<<1, 1, 0, remote.get()>>>(cell); // expect: gpu-missing-peer-access
  remote.sync();
}

TEST(Environments, TheStreamIsFoundBesideUnknownParts) {
  cuda::stream own{cuda::devices[0]};
  int *cell, seen;
  cudaMalloc(&cell, 4);
  auto parts = cuda::std::execution::env{cuda::execution::require(1), cuda::stream_ref{own}};
  cub::DeviceReduce::Sum(cell, cell, 1, parts);
  cudaMemcpy(&seen, cell, 4, cudaMemcpyDefault); // expect: gpu-stream-race
}

TEST(Views, TheExperimentalCopyTakesItsStreamLast) {
  cuda::stream stream{cuda::devices[0]};
  int *cells, seen[4];
  cudaMalloc(&cells, sizeof seen);
  cuda::device_mdspan<int> there(cells, 4);
  cuda::host_mdspan<int> here(seen, 4);
  cuda::experimental::fill_bytes(there, 0, stream);
  cuda::experimental::copy_bytes(there, here, stream);
  EXPECT_EQ(seen[0], 0); // expect: gpu-unsynced-host-read
  stream.sync();
}

TEST(Views, SoDoesTheCopyOnTheDevice) {
  cuda::stream stream{cuda::devices[0]};
  int *cells, *more, seen[4];
  cudaMalloc(&cells, sizeof seen);
  cudaMalloc(&more, sizeof seen);
  cuda::device_mdspan<int> from(cells, 4), to(more, 4);
  cuda::experimental::copy(from, to, stream);
  cudaMemcpy(seen, more, sizeof seen, cudaMemcpyDeviceToHost); // expect: gpu-stream-race
}
