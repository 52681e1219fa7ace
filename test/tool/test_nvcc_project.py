"""A CMake project for nvcc gives the same findings however it is linted."""

import shutil
import unittest

from linting import run, stock_clang_tidy
from project import CUDA_INCLUDE, PLUGIN, ProjectTest

NVCC = shutil.which("nvcc", path=CUDA_INCLUDE.parent / "bin") or shutil.which("nvcc")
PROJECT = """\
cmake_minimum_required(VERSION 4.4)
project(sample LANGUAGES CUDA)
add_library(sample OBJECT tests/pool.cu)
target_include_directories(sample PRIVATE include)
target_compile_features(sample PRIVATE cuda_std_17)
target_compile_options(sample PRIVATE -G "SHELL:-Werror all-warnings" "SHELL:-t 2")
"""
SOURCE = """\
#include <sample/check.h>
__global__ void fill(int *data) { *data = 1; }
int readsTooSoon() {
  cudaMemPoolProps props{};  // expect: gpu-uncapped-pool
  cudaMemPool_t pool;
  SAMPLE_TRY(MemPoolCreate, &pool, &props);  // expect: gpu-leaked-pool
  int *data;
  cudaMallocManaged(&data, sizeof *data);
  fill<<<1, 1>>>(data);
  return *data;  // expect: gpu-unsynced-host-read
}
"""


@unittest.skipUnless(NVCC, "there is no nvcc")
class NvccProject(ProjectTest):
    def test_with_its_database_the_exported_one_and_none(self) -> None:
        self.write("CMakeLists.txt", PROJECT)
        self.write(
            "include/sample/check.h",
            "#define SAMPLE_TRY(name, ...) if (cuda##name(__VA_ARGS__)) return -1\n",
        )
        expected = self.write("tests/pool.cu", SOURCE)
        self.assert_finds(expected, "tests")

        # The Makefile generator puts the include folders in an options file.
        build = self.outside / "build"
        options = [f"-DCMAKE_CUDA_COMPILER={NVCC}", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"]
        configured = run(["cmake", "-G", "Unix Makefiles", "-B", build, *options], self.root)
        self.assertEqual(configured.status, 0, configured.err)
        result = self.assert_finds(expected, "tests", "-p", str(build), "--verbose")
        self.assertIn(f"flags from {build}", result.err)

        export = str(self.outside / "compile_commands.json")
        self.assert_finds([], "-p", str(build), "--export-compile-commands", export)
        arguments = ["--checks=-*,gpu-*", f"-p={self.outside}", "tests/pool.cu"]
        stock = run([*stock_clang_tidy(PLUGIN), *arguments], self.root)
        self.assertEqual((stock.status, stock.findings), (0, expected), stock.out + stock.err)


if __name__ == "__main__":
    unittest.main()
