"""Caps pools in Python with --fix."""

from __future__ import annotations

import ast
import re
import unittest

from test_front_end import ScratchTest

PRELUDE = """\
from cuda.bindings import driver
from cuda.bindings._v2 import driver as v2
from cuda.core import DeviceMemoryResource, PinnedMemoryResource
from cuda.core import DeviceMemoryResourceOptions as Options
"""
# A fix puts what follows the bar in the place of what precedes it.
FIXABLE = [
    "p = driver.CUmemPoolProps()«|\np.maxSize = 64»",
    "def f():\n\tp: object = driver.CUmemPoolProps()  # é«|\n\tp.maxSize = 64»\n\treturn 1",
    "p = v2.MemPoolProps_v1(\n)«|\np.max_size = 64»",
    "p = driver.CUmemPoolProps()\np.maxSize = «0|64»\ndriver.cuMemPoolCreate(p)",
    "DeviceMemoryResource(0, Options(«|max_size=64»))",
    "DeviceMemoryResource(0, Options((True)«|, max_size=64»))",
    "DeviceMemoryResource(0, Options(\n    ipc_enabled=True«|, max_size=64»,  # (why)\n))",
    "DeviceMemoryResource(0, Options(max_size=«0|64»))",
    "DeviceMemoryResource(0, Options(True, «0|64»))",
    'DeviceMemoryResource(0, {«|"max_size": 64»})',
    'DeviceMemoryResource(0, options={"max_size": «0|64»})',
    'PinnedMemoryResource({"ipc_enabled": (True)«|, "max_size": 64»})',
    "PinnedMemoryResource(dict(ipc_enabled=True«|, max_size=64»))",
    "PinnedMemoryResource(dict(max_size=«0|64»))",
]
UNFIXABLE = [
    "driver.cuMemPoolCreate(driver.CUmemPoolProps())",
    "if v2: p = driver.CUmemPoolProps()",
    "p = driver.CUmemPoolProps(); driver.cuMemPoolCreate(p)",
    "NONE = 0\nDeviceMemoryResource(0, Options(max_size=NONE))",
    "options = {}\nDeviceMemoryResource(0, options)",
]


def side(case: str, which: int) -> str:
    return PRELUDE + re.sub(r"«(.*?)\|(.*?)»", rf"\{which}", case, flags=re.DOTALL) + "\n"


class Fixes(ScratchTest):
    def write_cases(self, cases: list[str]) -> None:
        for i, case in enumerate(cases):
            (self.root / f"{i}.py").write_text(side(case, 1), encoding="utf-8")

    def assert_fixed(self, cases: list[str]) -> None:
        for i, case in enumerate(cases):
            with self.subTest(case):
                text = (self.root / f"{i}.py").read_text(encoding="utf-8")
                self.assertEqual(text, side(case, 2))
                ast.parse(text)

    def test_leaves_clean_code_and_then_changes_nothing(self) -> None:
        self.write_cases(FIXABLE)
        for _ in range(2):
            self.lint("--fix", "--pool-cap=64", ".")
            self.assert_fixed(FIXABLE)
        self.assertNotIn("gpu-uncapped-pool", self.lint(".").out)

    def test_says_what_it_cannot_fix(self) -> None:
        self.write_cases(UNFIXABLE)
        done = self.lint("--fix", "--pool-cap=64", ".")
        self.assertEqual(done.out.count("there is no automatic fix"), len(UNFIXABLE), done.out)
        self.assert_fixed(UNFIXABLE)

    def test_needs_a_cap(self) -> None:
        self.write_cases(FIXABLE[:1])
        done = self.lint("--fix", ".")
        self.assertEqual(done.status, 2)
        self.assertIn("--pool-cap", done.err)

    def test_keeps_line_ends_and_encodings(self) -> None:
        path = self.root / "a.py"
        for start, encoding in [("\ufeff", "utf-8"), ("# coding: latin-1\n# é\n", "latin-1")]:
            before = (start + side(FIXABLE[0], 1)).replace("\n", "\r\n")
            path.write_bytes(before.encode(encoding))
            self.assertEqual(self.lint("--fix", "--pool-cap=2MiB", ".").status, 0)
            self.assertEqual(path.read_bytes().decode(encoding), before + "p.maxSize = 2 << 20\r\n")

    def test_uses_a_constant_only_where_it_is_defined(self) -> None:
        path = self.root / "a.py"
        path.write_text(PRELUDE + "early = Options()\nCAP = 64\nlate = Options()\n")
        self.assertIn("'CAP' is not defined here", self.lint("--fix", "--pool-cap=CAP", ".").out)
        self.assertIn("early = Options()\nCAP = 64\nlate = Options(max_size=CAP)", path.read_text())


if __name__ == "__main__":
    unittest.main()
