#include <gtest/gtest.h>
#include <sycl/sycl.hpp>

TEST(Sycl, AnEventWaitsForItsOwnCommand) {
  sycl::queue q;
  int *cells = sycl::malloc_device<int>(2, q), first = 0, second = 0;
  sycl::event one = q.memcpy(&first, cells, sizeof(int));
  q.memcpy(&second, cells + 1, sizeof(int));
  one.wait();
  EXPECT_EQ(first, 1);
  EXPECT_EQ(second, 1); // expect: gpu-unsynced-host-read
  q.wait();
}

TEST(Sycl, CommandsOvertakeEachOther) {
  sycl::queue q;
  int *cell = sycl::malloc_device<int>(1, q), seen = 0;
  q.single_task([=] { *cell = 1; });
  q.memcpy(&seen, cell, sizeof seen).wait(); // expect: gpu-stream-race
  q.wait();
}

TEST(Sycl, UnlessTheQueueIsInOrder) {
  sycl::queue q{sycl::property::queue::in_order{}};
  int *cell = sycl::malloc_device<int>(1, q), seen = 0;
  q.single_task([=] { *cell = 1; });
  q.memcpy(&seen, cell, sizeof seen).wait();
  EXPECT_EQ(seen, 1);
}

TEST(Sycl, OrOneDependsOnTheOther) {
  sycl::queue q;
  int *cell = sycl::malloc_device<int>(1, q), seen = 0;
  sycl::event cleared = q.memset(cell, 0, sizeof(int));
  sycl::event set = q.submit([&](sycl::handler &group) {
    group.depends_on(cleared);
    group.parallel_for(sycl::range<1>(1), [=](sycl::id<1>) { *cell += 1; });
  });
  q.memcpy(&seen, cell, sizeof seen, set).wait();
  EXPECT_EQ(seen, 1);
}

TEST(Sycl, SharedMemoryIsWrittenByAKernel) {
  sycl::queue q;
  int *cell = sycl::malloc_shared<int>(1, q);
  q.submit([&](sycl::handler &group) { group.single_task([=] { *cell = 1; }); });
  EXPECT_EQ(*cell, 1); // expect: gpu-unsynced-host-read
  q.wait();
  sycl::free(cell, q);
}

TEST(Sycl, ABufferIsWrittenBackAtItsEnd) {
  sycl::queue q;
  int cell = 0, other = 0;
  {
    sycl::buffer<int, 1> memory(&cell, sycl::range<1>(1)), input(&other, sycl::range<1>(1));
    q.submit([&](sycl::handler &group) {
      sycl::accessor out(memory, group, sycl::write_only);
      sycl::accessor in(input, group, sycl::read_only);
      group.single_task([=] { out[0] = in[0] + 1; });
    });
    EXPECT_EQ(other, 0);
    EXPECT_EQ(cell, 1); // expect: gpu-unsynced-host-read
  }
}

TEST(Sycl, ABuffersEndWaits) {
  sycl::queue q;
  int cell = 0;
  {
    sycl::buffer<int, 1> memory(&cell, sycl::range<1>(1));
    q.submit([&](sycl::handler &group) {
      sycl::accessor out(memory, group);
      group.single_task([=] { out[0] = 1; });
    });
  }
  EXPECT_EQ(cell, 1);
}

TEST(Sycl, AHostAccessorWaitsForTheKernel) {
  sycl::queue q;
  int *cell = sycl::malloc_shared<int>(1, q);
  sycl::buffer<int, 1> memory{sycl::range<1>(1)};
  q.submit([&](sycl::handler &group) {
    sycl::accessor out(memory, group);
    group.single_task([=] { *cell = out[0] = 1; });
  });
  sycl::host_accessor seen(memory);
  EXPECT_EQ(*cell, seen[0]);
}

TEST(Sycl, PeerAccessOutlastsTheTest) {
  auto devices = sycl::device::get_devices();
  sycl::device first = devices[0], second = devices[1];
  first.ext_oneapi_enable_peer_access(second); // expect: gpu-leaked-peer-access
}

TEST(Sycl, UnlessItIsDisabled) {
  auto devices = sycl::device::get_devices();
  sycl::device first = devices[0], second = devices[1];
  first.ext_oneapi_enable_peer_access(second);
  first.ext_oneapi_disable_peer_access(second);
}

TEST(Sycl, ARectangleIsCopiedLater) {
  sycl::queue q;
  int *cell = sycl::malloc_device<int>(1, q), seen = 0;
  q.ext_oneapi_copy2d(cell, 1, &seen, 1, 1, 1);
  EXPECT_EQ(seen, 1); // expect: gpu-unsynced-host-read
  q.wait();
}

namespace commands = sycl::ext::oneapi::experimental;

TEST(Sycl, ANamespaceMayHaveAnAlias) {
  sycl::queue q;
  int *cell = sycl::malloc_device<int>(1, q), seen = 0;
  commands::memcpy(q, &seen, cell, sizeof seen);
  EXPECT_EQ(seen, 1); // expect: gpu-unsynced-host-read
  q.wait();
}

TEST(Sycl, ABarrierOrdersAQueue) {
  sycl::queue q;
  int *cell = sycl::malloc_device<int>(1, q), seen = 0;
  q.memset(cell, 0, sizeof seen);
  q.ext_oneapi_submit_barrier();
  q.memcpy(&seen, cell, sizeof seen);
  EXPECT_EQ(seen, 0); // expect: gpu-unsynced-host-read
  q.wait();
}

TEST(Sycl, AKernelUsesTheArgumentsThatAreSet) {
  sycl::queue q;
  int *cell = sycl::malloc_shared<int>(1, q);
  q.submit([&](sycl::handler &group) {
    group.set_arg(0, cell);
    group.single_task([] {});
  });
  EXPECT_EQ(*cell, 1); // expect: gpu-unsynced-host-read
  q.wait();
}

TEST(Sycl, AReductionWritesItsVariable) {
  sycl::queue q;
  int *sum = sycl::malloc_shared<int>(1, q);
  q.parallel_for(sycl::range<1>(4), sycl::reduction(sum, sycl::plus<>()), [](auto, auto &part) { part += 1; });
  EXPECT_EQ(*sum, 4); // expect: gpu-unsynced-host-read
  q.wait();
}
