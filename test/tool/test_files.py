"""Which files a path stands for, and how headers are found and analysed."""

import unittest

from project import CLEAN, LEAKY, UNCAPPED, ProjectTest

FIXTURE = """\
#pragma once
#include <cuda.h>
#include <gtest/gtest.h>
template <class Base> struct Fixture : Base {
  void SetUp() override { cuCtxCreate(&context, nullptr, 0, 0); }  // expect: gpu-leaked-context
  void TearDown() override { /* release */ }
  CUcontext context;
};
"""
USES_FIXTURE = """\
#include <support/fixture.h>
using Suite = Fixture<testing::Test>;
TEST_F(Suite, Runs) {}
"""
USES_PREPARE = """\
#include <cuda.h>
#include "prepare.h"
void makesAPool() {
  CUmemPoolProps props{};  // expect: gpu-uncapped-pool
  prepare(&props);
}
"""
DOES_NOT_CAP = "inline void prepare(CUmemPoolProps *) {}\n"
CAPS = "inline void prepare(CUmemPoolProps *props) { props->maxSize = 1; }\n"


class Folders(ProjectTest):
    def test_every_kind_of_source_and_header(self) -> None:
        suffixes = "c", "cc", "cpp", "cxx", "cu", "hip", "h", "hh", "hpp", "cuh"
        expected = [f for suffix in suffixes for f in self.write(f"deep/er/a.{suffix}", UNCAPPED)]
        self.write("a.txt", UNCAPPED)
        self.assert_finds(expected, ".")

    def test_ignored_and_vendored_files_are_left_out_and_counted(self) -> None:
        expected = self.write("src/a.cpp", UNCAPPED)
        self.write(".gitignore", "generated/\n*.gen.cpp\n")
        self.write("submodule/.git", "gitdir: ../.git/modules/submodule\n")
        for folder in "generated", "submodule", "third_party", "src/external", "vendor", "_deps":
            self.write(f"{folder}/a.cpp", UNCAPPED)
        self.write("src/a.gen.cpp", UNCAPPED)
        self.assertIn("7 left out", self.assert_finds(expected, ".").err)

    def test_a_file_that_is_named_is_never_left_out(self) -> None:
        self.assert_finds(self.write("vendor/a.cpp", UNCAPPED), "vendor/a.cpp")

    def test_without_git(self) -> None:
        self.root = self.outside / "plain"
        self.write("include/prepare.h", DOES_NOT_CAP)
        self.assert_finds(self.write("src/a.cpp", USES_PREPARE), "src")

    def test_an_empty_folder_and_an_empty_file_are_clean(self) -> None:
        self.assert_finds([], ".")
        self.write("a.cpp", "")
        self.assert_finds([], "a.cpp")


class Headers(ProjectTest):
    def test_a_header_is_analysed_through_the_sources_that_use_it(self) -> None:
        header = "include/support/fixture.h"
        self.write("tests/a.cpp", USES_FIXTURE + LEAKY)
        self.assert_finds(self.write(header, FIXTURE), header)
        self.write(header, FIXTURE.replace("/* release */", "cuCtxDestroy(context);"))
        self.assert_finds([], header)

    def test_its_finding_is_given_once_for_all_the_sources_that_reach_it(self) -> None:
        expected = self.write("include/support/fixture.h", FIXTURE)
        self.write("a.cpp", USES_FIXTURE)
        self.write("b.cpp", USES_FIXTURE)
        self.assert_finds(expected, "a.cpp", "b.cpp")

    def test_a_finding_in_a_system_header_is_not_reported(self) -> None:
        expected = self.write("include/support/fixture.h", FIXTURE)
        self.write("a.cpp", USES_FIXTURE)
        self.assert_finds(expected, "a.cpp", "--", "-Iinclude")
        self.assert_finds([], "a.cpp", "--", "-isystem", "include")

    def test_the_closest_header_of_a_name_is_read(self) -> None:
        self.write("one/include/prepare.h", DOES_NOT_CAP)
        self.write("two/include/prepare.h", CAPS)
        self.write("two/src/a.cpp", USES_PREPARE)
        self.assert_finds(self.write("one/src/a.cpp", USES_PREPARE), "one/src", "two/src")

    def test_a_tie_is_taken_as_an_empty_header(self) -> None:
        self.write("one/prepare.h", DOES_NOT_CAP)
        self.write("two/prepare.h", DOES_NOT_CAP)
        self.write("src/a.cpp", USES_PREPARE)
        self.assert_finds([], "src")

    def test_stand_ins_win_over_vendored_copies(self) -> None:
        self.write("libs/gtest/gtest.h", "#define TEST(suite, name) int main()\n")
        self.write("libs/cuda.h", "#define cuCtxCreate(...) 0\n")
        self.assert_finds(self.write("a.cpp", LEAKY), "a.cpp")

    def test_guarded_headers_may_include_each_other(self) -> None:
        self.write("a.h", '#pragma once\n#include "b.h"\n')
        self.write("b.h", '#pragma once\n#include "a.h"\n')
        self.write("a.cpp", '#include "a.h"\n' + CLEAN)
        self.assert_finds([], ".")


if __name__ == "__main__":
    unittest.main()
