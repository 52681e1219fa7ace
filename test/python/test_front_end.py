"""Lints each folder of test_inputs/python, and then Python input that is odd or broken."""

from __future__ import annotations

import codecs
import os
import shutil
import sys
import tempfile
import unittest
from pathlib import Path
from unittest import mock

from linting import Finding, Result, expected_in, run

COMMAND = os.environ["GPU_TIDY"]
INPUTS = Path(__file__).resolve().parents[2] / "test_inputs" / "python"
UNCAPPED = """\
# coding: {}
from cuda.bindings import driver
name = "café"; props = driver.CUmemPoolProps()
other = driver.CUmemPoolProps()  # déjà vu, uncapped-pool-ok
"""
PLAIN_TORCH = """\
import torch

def test_sum():
    'A Stream would be no faster.'
    torch.cuda.set_device(0)
    assert torch.ones(2).to("cuda").sum().item() == 2
"""


class ScratchTest(unittest.TestCase):
    maxDiff = None

    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory(suffix=" é")
        self.addCleanup(scratch.cleanup)
        self.root = Path(scratch.name).resolve()

    def lint(self, *arguments: str) -> Result:
        return run([COMMAND, *arguments], self.root)


class Cases(ScratchTest):
    def test_findings_match_the_comments(self) -> None:
        for folder in sorted(INPUTS.iterdir()):
            with self.subTest(folder.name):
                root = shutil.copytree(folder, self.root / folder.name)
                default, strict = (
                    sorted(
                        finding
                        for path in root.rglob("*.py")
                        for finding in expected_in(
                            str(path.relative_to(root)), path.read_text(), is_strict
                        )
                    )
                    for is_strict in (False, True)
                )
                self.assertTrue(default)
                result = run([COMMAND, "."], root)
                self.assertEqual((result.findings, result.status), (default, 1), result.err)
                self.assertEqual(run([COMMAND, "--strict", "."], root).findings, strict)
                self.assertEqual(run([COMMAND, "--no-shortcuts", "."], root).findings, default)


class Input(ScratchTest):
    def write(self, name: str, text: str = UNCAPPED.format("utf-8")) -> None:
        (self.root / name).write_text(text, encoding="utf-8")

    def lint_with(self, launcher: str, *arguments: str) -> Result:
        """Runs with a shell script in place of the interpreter."""
        self.write("python", f"#!/bin/sh\n{launcher}\n")
        (self.root / "python").chmod(0o755)
        with mock.patch.dict(os.environ, GPU_TIDY_PYTHON=str(self.root / "python")):
            return self.lint(*arguments)

    def assert_not_analysed(self, result: Result, path: str, line: int, cause: str) -> None:
        self.assertEqual(result.findings, [Finding(path, line, "gpu-not-analysed")], result.err)
        self.assertIn(cause, result.out)

    def test_encodings_and_line_ends_change_nothing(self) -> None:
        utf8 = UNCAPPED.format("utf-8").encode()
        outputs = set()
        latin1 = UNCAPPED.format("latin-1").encode("latin-1")
        for data in (utf8, utf8.replace(b"\n", b"\r\n"), codecs.BOM_UTF8 + utf8, latin1):
            (self.root / "à b.py").write_bytes(data)
            result = self.lint(".")
            self.assertEqual(result.findings, [Finding("à b.py", 3, "gpu-uncapped-pool")])
            outputs.add(result.out)
        self.assertEqual(len(outputs), 1)

    def test_syntax_error(self) -> None:
        self.write("a.py", UNCAPPED.format("utf-8") + "def (:\n")
        self.write("unrelated.py", "def (:\n")
        self.assert_not_analysed(self.lint("."), "a.py", 5, "cannot parse it")

    def test_missing_interpreter(self) -> None:
        self.write("a.py")
        with mock.patch.dict(os.environ, GPU_TIDY_PYTHON=str(self.root / "absent")):
            self.assert_not_analysed(self.lint("."), "a.py", 3, "was not found")

    def test_old_interpreter(self) -> None:
        self.write("a.py")
        self.assert_not_analysed(self.lint_with("echo 3.6", "."), "a.py", 3, "version 3.6")

    def test_cython_counts_only_when_named(self) -> None:
        self.write("a.pyx", "cdef CUcontext ctx\ncuCtxCreate(&ctx, 0, 0)\n")
        self.write("b.pyx", "cdef int x\n")
        self.assertEqual(self.lint(".").status, 0)
        self.assert_not_analysed(self.lint("a.pyx", "b.pyx"), "a.pyx", 2, "Cython")

    def test_interpreter_starts_once_and_only_if_needed(self) -> None:
        log = self.root / "starts"
        launcher = f'echo "$1" >> "{log}"; exec "{sys.executable}" "$@"'
        self.write("unrelated.py", "import os\n")
        self.write("test_plain.py", PLAIN_TORCH)
        self.assertEqual(self.lint_with(launcher, ".").status, 0)
        self.assertFalse(log.exists())
        self.write("a.py")
        self.write("b.py")
        self.assertEqual(len(self.lint_with(launcher, ".").findings), 2)
        self.assertEqual(log.read_text(), "-I\n")

    def test_nothing_of_the_user_runs(self) -> None:
        trap = f"open({str(self.root / 'ran')!r}, 'w')\n"
        for name in ("ast.py", "json.py", "sitecustomize.py", "conftest.py"):
            self.write(name, trap)
        self.write("a.py", UNCAPPED.format("utf-8") + trap)
        with mock.patch.dict(os.environ, PYTHONPATH=str(self.root)):
            self.assertEqual(self.lint(".").findings, [Finding("a.py", 3, "gpu-uncapped-pool")])
        self.assertFalse((self.root / "ran").exists())

    def test_only_the_tests_that_matter_are_parsed(self) -> None:
        self.write(
            "test_a.py",
            "import torch\n"
            "def test_unfinished():\n    1 +\n"
            "class TestBoth:\n"
            "    def test_unfinished(self):\n        1 +\n"
            "    def test_leaves(self):\n        torch.set_default_device('cuda')\n",
        )
        self.assertEqual(self.lint(".").findings, [Finding("test_a.py", 8, "gpu-unrestored-state")])
        self.assert_not_analysed(self.lint("--no-shortcuts", "."), "test_a.py", 3, "cannot parse")

    def test_an_error_in_a_model_has_its_line(self) -> None:
        (self.root / ".gpu-tidy/models").mkdir(parents=True)
        self.write("a.py", "import acme\n")
        for model, message in [
            ("\ndef (:\n", "cannot parse it"),
            ("\nfrom _model import write\n", "'_model' has no 'write'"),
            ("import _model\n_model.reads(0)\n", "'reads' needs 2 positional arguments"),
        ]:
            with self.subTest(model):
                self.write(".gpu-tidy/models/acme.py", model)
                result = self.lint(".")
                self.assertEqual(result.status, 2)
                self.assertRegex(result.err, rf"acme\.py:2: .*{message}")

    def test_a_model_holds_only_below_its_folder(self) -> None:
        (self.root / "near/.gpu-tidy/models").mkdir(parents=True)
        self.write(
            "near/.gpu-tidy/models/acme.py",
            "from _model import set_setting\ndef tune(): set_setting('the tuning', 1, 0)\n",
        )
        test = "import acme, torch\ndef test_it(): acme.tune(); torch.set_default_device(None)\n"
        for name in ("near/test_a.py", "test_b.py", "test_longer.py"):
            self.write(name, test + "#" * len(name))
        found = self.lint(".").findings
        self.assertEqual(found, [Finding("near/test_a.py", 2, "gpu-unrestored-state")])

    def test_selection(self) -> None:
        self.write("a.py")
        self.write("b.py")
        shards = [self.lint(f"--shard={part}/2", ".").findings for part in (1, 2)]
        self.assertEqual([[f.path for f in shard] for shard in shards], [["a.py"], ["b.py"]])
        self.assertEqual(self.lint("--exclude=a.py", ".").findings, shards[1])
        self.write(".clang-tidy", "Checks: -gpu-uncapped-pool\n")
        self.assertEqual(self.lint(".").status, 0)


if __name__ == "__main__":
    unittest.main()
