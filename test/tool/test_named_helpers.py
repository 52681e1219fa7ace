"""Naming a helper, as a hook does when only that has changed, reports what it breaks."""

import unittest

from project import ProjectTest

TESTS = """\
#include <cuda.h>
#include <gtest/gtest.h>
#include "all.h"
TEST(Suite, UsesTheHelper) {{
  CUcontext context;
  cuCtxCreate(&context, nullptr, 0, 0);  // expect: gpu-leaked-context
{}
}}
TEST(Suite, LeaksByItself) {{
  CUcontext context;
  cuCtxCreate(&context, nullptr, 0, 0);
}}
"""
SCRIPT = """\
from cuda.bindings import driver
from support import KEEP, close
def test_uses_the_helper({}):
    _, context = driver.cuCtxCreate(None, 0, 0)  # expect: gpu-leaked-context
    {}
def test_leaks_by_itself():
    _, context = driver.cuCtxCreate(None, 0, 0)
"""


class NamedHelpers(ProjectTest):
    def test_headers_with_no_gpu_code_left(self) -> None:
        self.write("tests/all.h", '#include "helper.h"\n')
        for helper, use in [
            ("inline void drop(CUcontext) {}", "drop(context);"),
            ("#define DROP(context)", "DROP(context);"),
            ("struct Owner { CUcontext held; };", "Owner owner{context};"),
            ("constexpr bool kDrops = false;", "if (kDrops) cuCtxDestroy(context);"),
            ("#define DROPS 0", "#if DROPS\ncuCtxDestroy(context);\n#endif"),
        ]:
            with self.subTest(helper):
                self.write("tests/helper.h", helper + "\n")
                expected = self.write("tests/a.cpp", TESTS.format(use))
                self.assert_finds(expected, "tests/helper.h")
                self.assert_finds([], "tests/helper.h", "--exclude=a.cpp")

    def test_python_modules(self) -> None:
        self.write("support.py", "KEEP = True\ndef close(context):\n    pass\n")
        self.write("conftest.py", "import pytest\n@pytest.fixture\ndef owned():\n    yield []\n")
        for named, fixture, use in [
            ("support.py", "", "close(context)"),
            ("support.py", "", "KEEP or driver.cuCtxDestroy(context)"),
            ("conftest.py", "owned", "owned.append(context)"),
        ]:
            with self.subTest(use):
                self.assert_finds(self.write("test_a.py", SCRIPT.format(fixture, use)), named)


if __name__ == "__main__":
    unittest.main()
