"""Beside a library that is too large to read, the tests' own faults are still found."""

import unittest

from project import ProjectTest

LAYER = """\
#pragma once
#include <big/layer{below}.h>
namespace big {{
template <class T> struct layer{level} : layer{below}<T> {{
{members}
}};
}}
"""
MEMBER = "  template <class U> U step{0}(U u, T t) {{ return u + t * {0} + layer{1}<U>().f(u); }}"
SMALL = """\
#pragma once
#include <cuda.h>
#define BIG_CHECK(call) do { if ((call) != CUDA_SUCCESS) throw 1; } while (0)
namespace big {
inline CUcontext open_context() { CUcontext c; cuCtxCreate(&c, nullptr, 0, 0); return c; }
}
"""
TEST = """\
#include <big/layer30.h>
#include <big/small.h>
#include <cuda_runtime.h>
#include <gtest/gtest.h>
struct Fixture : big::layer30<int>, testing::Test {};
TEST_F(Fixture, LeaksAmongTheLibrarysTypes) {
  big::layer30<big::layer2<int>> layers;
  CUcontext context;
  BIG_CHECK(cuCtxCreate(&context, nullptr, 0, 0));  // expect: gpu-leaked-context
  EXPECT_EQ(layers.step1<int>(1, 2), big::layer3<int>::value);
}
TEST(Small, IsStillFollowed) {
  big::open_context();  // expect: gpu-leaked-context
}
TEST(Small, IsSound) {
  big::layer30<float> layers;
  BIG_CHECK(cuCtxDestroy(big::open_context()));
}
"""
VENDORED_VECTOR = """\
#include <big/layer30.h>
namespace thrust { template <class T> struct device_vector : big::layer30<T> {}; }
"""
ALIAS = """\
#include <thrust/device_vector.h>
namespace big { template <class T> using device_vector = thrust::device_vector<T>; }
"""
ALIAS_TEST = """\
#include <big/vector.h>
#include <cuda_runtime.h>
#include <gtest/gtest.h>
TEST(Alias, IsTheModelledClass) {
  big::device_vector<int> cells(4);
  cudaStream_t side;
  cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking);
  cudaMemsetAsync(cells.data().get(), 0, 16, side);
  EXPECT_EQ(cells[0], 0);  // expect: gpu-stream-race
}
"""


class LargeLibraryTest(ProjectTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("include/big/small.h", SMALL)
        self.write("include/big/layer0.h", "namespace big { template <class> struct layer0 {}; }\n")
        for level in range(1, 31):
            members = "\n".join(MEMBER.format(n, level - 1) for n in range(20))
            text = LAYER.format(level=level, below=level - 1, members=members)
            self.write(f"include/big/layer{level}.h", text)
        self.expected = self.write("tests/big_test.cpp", TEST)

    def test_its_alias_of_a_modelled_class_is_read(self) -> None:
        self.write("include/thrust/device_vector.h", VENDORED_VECTOR)
        self.write("include/big/vector.h", ALIAS)
        self.assert_finds(self.write("tests/big_test.cpp", ALIAS_TEST), "tests")

    def test_the_faults_are_found_with_and_without_shortcuts(self) -> None:
        self.assert_finds(self.expected, "tests")
        self.assert_finds(self.expected, "--no-shortcuts", "--no-cache", "tests")

    def test_its_costly_declarations_are_not_parsed_unless_there_is_a_command(self) -> None:
        self.assertIn("big__layer3", self.lint("--dump-ir", "tests").err)
        self.assertNotIn("big__layer3", self.lint("--dump-ir", "tests", "--", "-Iinclude").err)


if __name__ == "__main__":
    unittest.main()
