"""Helpers that other source files define."""

from __future__ import annotations

import os
import unittest

from linting import run, stock_clang_tidy
from project import ProjectTest

HEADER = """\
#pragma once
#include <cuda.h>
#include <gtest/gtest.h>
void begin(CUcontext *out);
void end(CUcontext context);
"""
INCLUDE = '#include "gpu.h"\n'
BEGIN = "void begin(CUcontext *out) { cuCtxCreate(out, nullptr, 0, 0); }\n"
RELEASES = "void end(CUcontext context) { cuCtxDestroy(context); }\n"
FORGETS = "void end(CUcontext) {}\n"
SOUND = INCLUDE + "TEST(A, B) {\n  CUcontext c;\n  begin(&c);\n  end(c);\n}\n"
LEAKS = SOUND.replace("begin(&c);", "begin(&c);  // expect: gpu-leaked-context")
TEST = "tests/unit/a_test.cpp"


class OtherSources(ProjectTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("tests/gpu.h", HEADER)
        self.write("tests/begin.cpp", INCLUDE + BEGIN)

    def test_a_fault_is_placed_at_the_tests_call_with_a_note_at_the_inner_one(self) -> None:
        self.write("tests/end.cpp", INCLUDE + FORGETS)
        expected = self.write(TEST, LEAKS)
        for arguments in ([TEST], ["."], [TEST, "--no-shortcuts", "--no-cache"]):
            result = self.assert_finds(expected, *arguments)
            self.assertRegex(result.out, r"begin.cpp:2:\d+: note: 'cuCtxCreate' is called here")

    def test_a_changed_helper_is_checked_through_its_tests(self) -> None:
        expected = self.write(TEST, LEAKS)
        self.write("tests/end.cpp", INCLUDE + "void drop(CUcontext);\n" + RELEASES)
        self.assert_finds([], "tests/end.cpp")
        passes_on = "void drop(CUcontext);\nvoid end(CUcontext c) { drop(c); }"
        self.write("tests/end.cpp", INCLUDE + passes_on)
        self.write("src/drop.cpp", "#include <cuda.h>\nvoid drop(CUcontext) {}\n")
        self.assert_finds(expected, "tests/end.cpp")
        self.assert_finds(expected, "src/drop.cpp")

    def test_the_built_definition_wins_and_then_the_nearest(self) -> None:
        self.write("other/end.cpp", INCLUDE + RELEASES)
        self.write("tests/end.cpp", INCLUDE + FORGETS)
        self.assert_finds(self.write(TEST, LEAKS), TEST)
        self.write_database("c++ -c other/end.cpp")
        self.assert_finds([], TEST)

    def test_overloads_may_lie_in_several_sources_and_beside_a_template(self) -> None:
        overloads = "void end(CUcontext, int);\ntemplate <class T> void end(T, T, T) {}\n"
        self.write("tests/gpu.h", HEADER + overloads)
        self.write("tests/one/end.cpp", INCLUDE + FORGETS)
        self.write("tests/two/end.cpp", INCLUDE + "void end(CUcontext, int) {}\n")
        self.assert_finds(self.write(TEST, LEAKS), TEST)

    def test_a_definition_may_repeat_the_defaults_of_a_header_that_it_does_not_see(self) -> None:
        self.write("tests/gpu.h", HEADER.replace("context)", "context, int flags = 0)"))
        self.write("tests/end.cpp", "#include <cuda.h>\nvoid end(CUcontext, int flags = 0) {}\n")
        self.assert_finds(self.write(TEST, LEAKS), TEST)

    def test_a_tie_is_unseen_code(self) -> None:
        self.write("tests/one/end.cpp", INCLUDE + FORGETS)
        self.write("tests/two/end.cpp", INCLUDE + FORGETS)
        self.write(TEST, SOUND)
        self.assertIn("several sources define it", self.assert_finds([], "--coverage", TEST).err)

    def crowd(self, folder: str) -> None:
        for number in range(250):
            self.write(f"{folder}/part{number}/code.cpp", f"int f{number}() {{ return 0; }}\n")

    def test_a_large_folder_is_searched_afresh_after_each_change(self) -> None:
        self.crowd("src")
        self.write(TEST, SOUND)
        self.assert_finds([], TEST)
        expected = self.write(TEST, LEAKS)
        self.write("src/part7/end.cpp", INCLUDE + FORGETS)
        self.assert_finds(expected, TEST)
        self.write("src/part7/end.cpp", "")
        self.assert_finds([], TEST)
        self.write("src/part9/code.cpp", INCLUDE + FORGETS)
        self.assert_finds(expected, TEST)

    def test_in_a_large_folder_the_definition_beside_the_header_wins(self) -> None:
        self.crowd("src")
        self.write("tests/gpu.h", '#include "../src/part3/gpu.h"\n')
        self.write("src/part3/gpu.h", HEADER)
        self.write("src/part3/end.cpp", INCLUDE + FORGETS)
        self.write("src/part4/end.cpp", "#include <cuda.h>\n" + RELEASES)
        self.assert_finds(self.write(TEST, LEAKS), TEST)

    def test_what_git_ignores_defines_nothing(self) -> None:
        self.write(".gitignore", "copies/\n")
        self.write("tests/unit/copies/end.cpp", INCLUDE + RELEASES)
        self.write("tests/end.cpp", INCLUDE + FORGETS)
        expected = self.write(TEST, LEAKS)
        for path in (TEST, "."):
            self.assert_finds(expected, path)

    def test_local_names_stay_local(self) -> None:
        self.write("tests/unit/local.cpp", f"#include <cuda.h>\nnamespace {{ {RELEASES} }}\n")
        self.write("tests/unit/static.cpp", f"#include <cuda.h>\nstatic {RELEASES}")
        own = "static void drop(CUcontext c) { %s }\n"
        self.write("tests/end.cpp", INCLUDE + own % "" + "void end(CUcontext c) { drop(c); }\n")
        other = "TEST(A, C) { CUcontext c; begin(&c); drop(c); }\n"
        self.assert_finds(self.write(TEST, LEAKS + own % "cuCtxDestroy(c);" + other), TEST)

    def test_a_helper_that_is_broken_or_costly_loses_no_other_finding(self) -> None:
        leak = "TEST(A, C) { CUcontext c; begin(&c); }  // expect: gpu-leaked-context\n"
        expected = self.write(TEST, SOUND + leak)
        self.write("tests/end.cpp", INCLUDE + "void end(CUcontext c) { if (( }\n")
        self.assert_finds(expected, TEST)
        self.write("tests/end.cpp", INCLUDE + "void end(CUcontext) {" + "1 + 1;" * 9000 + "}\n")
        self.assertIn("too costly", self.assert_finds(expected, "--coverage", TEST).err)

    def test_a_cycle_ends(self) -> None:
        self.write("tests/end.cpp", INCLUDE + "void pong();\nvoid end(CUcontext) { pong(); }\n")
        self.write("tests/pong.cpp", INCLUDE + "void pong() { end(nullptr); }\n")
        self.assert_finds(self.write(TEST, LEAKS), TEST)

    def test_an_environment_serves_the_tests_beside_it(self) -> None:
        expected = self.write(
            "tests/unit/peer_test.cu",
            INCLUDE + "__global__ void use(int *p) { *p = 1; }\n"
            "TEST(A, B) {\n  int *p;\n  cudaSetDevice(1);\n  cudaMalloc(&p, 4);\n"
            "  cudaSetDevice(0);\n  use<<<1, 1>>>(p);  // expect: gpu-missing-peer-access\n}\n",
        )
        self.assert_finds(expected, "tests/unit/peer_test.cu")
        self.write(
            "tests/unit/main.cpp",
            INCLUDE + "#include <cuda_runtime.h>\n"
            "int main() {\n  cudaDeviceEnablePeerAccess(1, 0);\n  return RUN_ALL_TESTS();\n}\n",
        )
        self.assert_finds([], "tests/unit/peer_test.cu")

    def test_a_table_of_pointers_is_followed_by_type(self) -> None:
        table = "struct Table { decltype(&cuCtxCreate) make; PFN_cuCtxDestroy drop; } table;\n"
        make = "CUcontext c; table.make(&c, nullptr, 0, 0);"
        expected = self.write(
            TEST,
            f"{INCLUDE}typedef CUresult (*PFN_cuCtxDestroy)(CUcontext);\n{table}"
            f"TEST(A, B) {{ {make} table.drop(c); }}\n"
            f"TEST(A, C) {{ {make} }}  // expect: gpu-leaked-context\n",
        )
        self.assert_finds(expected, TEST)

    def test_the_plugin_reports_no_more_than_the_command(self) -> None:
        self.write("tests/settle.cpp", INCLUDE + "void settle() { cuCtxSynchronize(); }\n")
        body = "int v; cuMemcpyDtoHAsync(&v, 0, 4, 0); %s(); EXPECT_EQ(v, 1);"
        expected = self.write(
            TEST,
            f"{INCLUDE}void settle();\nvoid nowhere();\nTEST(A, B) {{ {body % 'settle'} }}\n"
            f"TEST(A, C) {{ {body % 'nowhere'} }}  // expect: gpu-unsynced-host-read\n",
        )
        self.assert_finds(expected, TEST)
        tidy = [*stock_clang_tidy(os.environ["GPU_TIDY_PLUGIN"]), "--checks=-*,gpu-*", TEST]
        flags = ["--", "-Itests", "-isystem", os.environ["CUDA_INCLUDE"]]
        self.assertEqual(run([*tidy, *flags], self.root, self.cache).findings, expected)

    def test_python_follows_plugins_and_a_large_packages_small_modules(self) -> None:
        for number in range(40):
            self.write(f"pkg/m{number}.py", "x = 1\n" * 1000)
        self.write("pkg/__init__.py", "".join(f"from . import m{n}\n" for n in range(40)))
        self.write(
            "pkg/gpu.py",
            "import pytest\nfrom cuda.bindings import driver\n\n"
            "@pytest.fixture\ndef context():\n"
            "    return driver.cuCtxCreate(None, 0, 0)[1]  # expect: gpu-leaked-context\n",
        )
        self.write("conftest.py", 'pytest_plugins = ["pkg.gpu"]\n')
        self.write("tests/test_a.py", "def test_a(context):\n    pass\n")
        self.assertEqual([f.path for f in self.lint("tests/test_a.py").findings], ["pkg/gpu.py"])


if __name__ == "__main__":
    unittest.main()
