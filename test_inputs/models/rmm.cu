#include <cuda_runtime.h>
#include <gtest/gtest.h>
#include <rmm/cuda_stream.hpp>
#include <rmm/cuda_stream_pool.hpp>
#include <rmm/device_buffer.hpp>
#include <rmm/device_scalar.hpp>
#include <rmm/device_uvector.hpp>
#include <rmm/mr/managed_memory_resource.hpp>
#include <rmm/mr/per_device_resource.hpp>

__global__ void set(int *cell) { *cell = 1; }

TEST(Rmm, AViewNamesItsOwnersStream) {
  rmm::cuda_stream owner;
  const cuda::stream_ref view = owner;
  rmm::device_uvector<int> cells(4, view);
  int seen = 0;
  cudaMemcpyAsync(&seen, cells.data(), sizeof seen, cudaMemcpyDefault, owner.value());
  view.sync();
  EXPECT_EQ(seen, 0);
  cudaMemcpyAsync(&seen, cells.data(), sizeof seen, cudaMemcpyDefault, view.get());
  EXPECT_EQ(seen, 0); // expect: gpu-unsynced-host-read
  owner.synchronize();
}

TEST(Rmm, AScalarIsReadOnTheGivenStream) {
  rmm::cuda_stream writer, reader;
  rmm::device_scalar<int> cell(writer);
  set<<<1, 1, 0, writer.value()>>>(cell.data());
  EXPECT_EQ(cell.value(reader), 1); // expect: gpu-stream-race
  EXPECT_EQ(cell.value(writer), 1);
}

TEST(Rmm, ABufferIsFreedOnItsOwnStream) {
  rmm::cuda_stream_pool pool(2);
  const cuda::stream_ref first = pool.get_stream(), second = pool.get_stream();
  rmm::device_buffer memory(4, first); // expect: gpu-stream-race
  set<<<1, 1, 0, second.get()>>>(static_cast<int *>(memory.data()));
}

TEST(Rmm, APoolsStreamsComeRound) {
  rmm::cuda_stream_pool pool(1);
  const cuda::stream_ref first = pool.get_stream(), second = pool.get_stream();
  rmm::device_buffer memory(4, first);
  set<<<1, 1, 0, second.get()>>>(static_cast<int *>(memory.data()));
}

static rmm::device_uvector<int> made(cuda::stream_ref on) {
  rmm::device_uvector<int> cells(4, on);
  return cells;
}

TEST(Rmm, AMoveFreesNothing) {
  rmm::cuda_stream maker, user;
  rmm::device_uvector<int> cells = made(maker);
  set<<<1, 1, 0, user.value()>>>(cells.data());
  EXPECT_EQ(cells.element(0, user), 1);
}

TEST(Rmm, TheCurrentResourceIsLeftChanged) {
  static rmm::mr::managed_memory_resource managed;
  rmm::mr::set_current_device_resource(managed); // expect: gpu-unrestored-state
}

TEST(Rmm, TheCurrentResourceIsPutBack) {
  rmm::mr::managed_memory_resource managed;
  auto before = rmm::mr::set_current_device_resource(managed);
  rmm::mr::set_current_device_resource(before);
}

TEST(Rmm, TheCurrentResourceIsReset) {
  rmm::mr::managed_memory_resource managed;
  rmm::mr::set_current_device_resource(managed);
  rmm::mr::reset_current_device_resource();
}
