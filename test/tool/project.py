"""A scratch git repository to lint, and what the suites of this folder put in it."""

from __future__ import annotations

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

from linting import Finding, Result, expected_in, run

COMMAND = os.environ["GPU_TIDY"]
PLUGIN = os.environ["GPU_TIDY_PLUGIN"]
CUDA_INCLUDE = Path(os.environ["CUDA_INCLUDE"])

UNCAPPED = """\
#include <cuda.h>
void makesAPool(void) {
  CUmemPoolProps props = {0};  // expect: gpu-uncapped-pool
}
"""
CLEAN = UNCAPPED.replace("// expect: gpu-uncapped-pool", "props.maxSize = 1 << 20;")
LEAKY = """\
#include <cuda.h>
#include <gtest/gtest.h>
TEST(Context, Leaks) {
  CUcontext context;
  cuCtxCreate(&context, nullptr, 0, 0);  // expect: gpu-leaked-context
}
"""


class ProjectTest(unittest.TestCase):
    maxDiff = None

    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.outside = Path(scratch.name).resolve()
        self.root = self.outside / "project"
        self.cache = Path(os.environ["GPU_TIDY_CACHE"])
        subprocess.run(["git", "init", "--quiet", self.root], check=True)

    def write(self, path: str, contents: str | bytes) -> list[Finding]:
        """Returns the findings that the contents expect."""
        data = contents.encode() if isinstance(contents, str) else contents
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_bytes(data)
        return expected_in(path, data.decode("latin-1"))

    def write_database(self, *commands: str, folder: str = "build") -> None:
        """Each command ends with its source, and runs in the repository's root."""
        entries = [
            {"directory": str(self.root), "command": command, "file": command.split()[-1]}
            for command in commands
        ]
        self.write(f"{folder}/compile_commands.json", json.dumps(entries))

    def lint(self, *arguments: str) -> Result:
        return run([COMMAND, *arguments], self.root, self.cache)

    def assert_result(self, result: Result, expected: list[Finding]) -> Result:
        self.assertEqual(result.findings, sorted(expected), result.out + result.err)
        self.assertEqual(result.status, 1 if expected else 0, result.err)
        return result

    def assert_finds(self, expected: list[Finding], *arguments: str) -> Result:
        return self.assert_result(self.lint(*arguments), expected)

    def assert_refuses(self, cause: str, *arguments: str) -> None:
        """The run ends with status 2 and one line that names the cause."""
        result = self.lint(*arguments)
        self.assertEqual((result.status, result.out), (2, ""), result.err)
        self.assertEqual(len(result.err.splitlines()), 1, result.err)
        self.assertIn(cause, result.err)
