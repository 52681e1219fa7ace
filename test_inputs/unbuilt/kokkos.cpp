#include <Kokkos_Core.hpp>
#include <gtest/gtest.h>

using Space = Kokkos::DefaultExecutionSpace;

TEST(Kokkos, ACopyOnAnInstanceIsAsynchronous) {
  Kokkos::View<int *> cells("cells", 8);
  auto mirror = Kokkos::create_mirror_view(cells);
  Space space;
  Kokkos::deep_copy(space, mirror, cells);
  EXPECT_EQ(mirror(0), 0); // expect: gpu-unsynced-host-read
  space.fence();
  EXPECT_EQ(mirror(0), 0);
}

TEST(Kokkos, APlainCopyFences) {
  Kokkos::View<int *> cells("cells", 8);
  Kokkos::parallel_for("set", 8, KOKKOS_LAMBDA(int i) { cells(i) = i; });
  auto mirror = Kokkos::create_mirror_view(cells);
  Kokkos::deep_copy(mirror, cells);
  EXPECT_EQ(mirror(7), 7);
}

TEST(Kokkos, AReductionIntoAViewIsAsynchronous) {
  Kokkos::View<int, Kokkos::HostSpace> total("total");
  Kokkos::parallel_reduce("sum", 8, KOKKOS_LAMBDA(int i, int &sum) { sum += i; }, total);
  EXPECT_EQ(total(), 28); // expect: gpu-unsynced-host-read
  Kokkos::fence();
  EXPECT_EQ(total(), 28);
}

TEST(Kokkos, AReductionIntoAScalarWaits) {
  Kokkos::View<int *, Kokkos::SharedSpace> cells("cells", 8);
  int total = 0;
  Kokkos::parallel_reduce(Kokkos::RangePolicy<Space>(0, 8), KOKKOS_LAMBDA(int i, int &sum) { sum += cells(i) = i; }, total);
  ASSERT_EQ(total, 28);
  EXPECT_EQ(cells(1), 1);
  Kokkos::parallel_for(8, KOKKOS_LAMBDA(int i) { cells(i) = 0; });
  EXPECT_EQ(cells(1), 0); // expect: gpu-unsynced-host-read
}

TEST(Kokkos, AHostLoopNeedsNoFence) {
  Kokkos::View<int *, Kokkos::HostSpace> cells("cells", 8);
  Kokkos::parallel_for(Kokkos::RangePolicy<Kokkos::DefaultHostExecutionSpace>(0, 8), [=](int i) { cells(i) = i; });
  EXPECT_EQ(cells(1), 1);
}
