"""A user's repository, made afresh for each test."""

from __future__ import annotations

import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["GPU_TIDY_BUILD"]).resolve()
CUDA_INCLUDE = os.environ["CUDA_INCLUDE"]
INCLUDE = "#include <cuda_runtime.h>\n"


def uncapped(function: str = "f", variable: str = "props", comment: str = "") -> str:
    """A function of six lines with one finding, on its second line."""
    return (
        f"void {function}() {{\n"
        f"  cudaMemPoolProps {variable}{{}};{comment}\n"
        "  cudaMemPool_t pool;\n"
        f"  cudaMemPoolCreate(&pool, &{variable});\n"
        "  cudaMemPoolDestroy(pool);\n"
        "}\n"
    )


def recipes(page: str, language: str) -> list[str]:
    """The code blocks of a page, so that what is tested is what users copy."""
    text = (SOURCE / "docs" / page).read_text()
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


class ProjectTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.outside = Path(folder.name).resolve()
        self.root = self.outside / "project"
        self.root.mkdir()
        self.environment = {
            **{k: v for k, v in os.environ.items() if not k.startswith(("GIT_", "NO_COLOR"))},
            "PATH": f"{BUILD / 'bin'}:{os.environ['PATH']}",
            "XDG_CACHE_HOME": str(BUILD / "test/adoption/cache"),
            "PRE_COMMIT_HOME": str(self.outside / "pre-commit"),
            "GIT_CONFIG_GLOBAL": str(self.write("../gitconfig", "[user]\nname=t\nemail=t@t\n")),
        }
        self.call("git", "init", "--quiet")

    def write(self, name: str, text: str) -> Path:
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(os.fsencode(text))
        return path

    def read(self, name: str) -> str:
        return os.fsdecode((self.root / name).read_bytes())

    def call(
        self, *command: str | Path, status: int | None = 0, folder: str = "."
    ) -> subprocess.CompletedProcess[str]:
        """Runs a command, which must exit with `status`, or fail in any way if that is None."""
        done = subprocess.run(
            command, cwd=self.root / folder, env=self.environment, capture_output=True, timeout=300
        )
        out, err = os.fsdecode(done.stdout), os.fsdecode(done.stderr)
        if status is None:
            self.assertNotEqual(done.returncode, 0, out + err)
        else:
            self.assertEqual(done.returncode, status, out + err)
        return subprocess.CompletedProcess(command, done.returncode, out, err)

    def lint(
        self, *arguments: str, status: int = 1, folder: str = "."
    ) -> subprocess.CompletedProcess[str]:
        return self.call("gpu-tidy", *arguments, status=status, folder=folder)

    def findings(self, *arguments: str) -> list[dict]:
        return json.loads(self.lint("--format=json", *arguments).stdout)["findings"]

    def assert_refused(self, *arguments: str, naming: str) -> None:
        done = self.lint(*arguments, status=2)
        self.assertEqual(done.stdout, "")
        self.assertRegex(done.stderr, rf"\Agpu-tidy: error: .*{re.escape(naming)}.*\n\Z")
