"""The command's workers, the programs that it runs, and what it says of what it went without."""

import os
import signal
import subprocess
import time
import unittest
from pathlib import Path
from unittest import mock

from linting import run
from project import CLEAN, COMMAND, LEAKY, UNCAPPED, ProjectTest

SCRIPT = (
    "from cuda.bindings import driver\np = driver.CUmemPoolProps()  # expect: gpu-uncapped-pool\n"
)


def doubling(times: int) -> str:
    """A C file whose preprocessing takes twice as long for each further time."""
    macros = "".join(f"#define M{i + 1} M{i} M{i}\n" for i in range(times))
    return "#define M0\n" + macros + UNCAPPED.replace("\n}", f"\nM{times}\n}}")


class Workers(ProjectTest):
    def start(self, *arguments: str) -> tuple[subprocess.Popen[bytes], int]:
        """Returns the command and its first worker."""
        quiet = subprocess.DEVNULL
        parent = subprocess.Popen(
            [COMMAND, "--no-cache", *arguments], cwd=self.root, stdout=quiet, stderr=quiet
        )
        self.addCleanup(parent.kill)
        while parent.poll() is None:
            found = subprocess.run(["pgrep", "-P", str(parent.pid)], capture_output=True)
            if found.stdout:
                return parent, int(found.stdout.split()[0])
        raise AssertionError("no worker was seen")

    def test_none_outlives_the_command(self) -> None:
        self.write("a.c", doubling(40))
        parent, worker = self.start("a.c")
        parent.kill()
        parent.wait()
        for _ in range(500):
            try:
                if Path(f"/proc/{worker}/stat").read_text().split()[2] == "Z":
                    return
            except OSError:
                return
            time.sleep(0.01)
        os.kill(worker, signal.SIGKILL)
        self.fail("the worker is still running")

    def test_time_spent_waiting_for_a_processor_does_not_count(self) -> None:
        self.write("a.c", doubling(20))
        parent, worker = self.start("--timeout=3", "a.c")
        os.kill(worker, signal.SIGSTOP)
        time.sleep(3.5)
        os.kill(worker, signal.SIGCONT)
        self.assertEqual(parent.wait(), 1)

    def test_an_include_that_would_block_is_missing(self) -> None:
        os.mkfifo(self.root / "pipe.h")
        self.assert_finds(self.write("a.c", '#include "pipe.h"\n' + UNCAPPED), "a.c")

    def test_a_lost_summary_changes_no_status(self) -> None:
        self.write("a.c", CLEAN)
        for redirection in "2>&-", "2>/dev/full":
            self.assert_result(run(["sh", "-c", f'"$0" a.c {redirection}', COMMAND], self.root), [])


class Programs(ProjectTest):
    def test_none_of_the_tree_is_run(self) -> None:
        expected = self.write("a.py", SCRIPT)
        for name in "git", "python3", "bin/git", "bin/python3":
            self.write(name, f"#!/bin/sh\n: > {self.outside}/ran\n")
            (self.root / name).chmod(0o755)
        (self.outside / "link").symlink_to(self.root / "bin")
        for folder in ".", "", "bin", self.root / "bin", self.outside / "link":
            with mock.patch.dict(os.environ, PATH=f"{folder}:{os.environ['PATH']}"):
                self.assert_finds(expected, ".")
            self.assertFalse((self.outside / "ran").exists(), folder)

    def test_names_stay_text_when_verbose(self) -> None:
        self.write("::error::\x1b[2J\n.c", '#include "\x1b.h"\n#error \x1b\n' + UNCAPPED)
        said = self.lint("--verbose", "--dump-ir", ".").err
        self.assertIn("missing includes", said)
        self.assertNotRegex(said, r"(?m)\x1b|^::|^\.c")


class Notices(ProjectTest):
    def test_why_git_failed(self) -> None:
        expected = self.write("a.cpp", LEAKY)
        self.write(".git/index", "no index")
        self.assertRegex(self.assert_finds(expected, ".").err, "git failed: .*index")

    def test_which_folders_were_left_out_and_why(self) -> None:
        self.write("tests/external/a.cpp", LEAKY)
        self.write("tests/module/.git", "gitdir: elsewhere")
        said = self.assert_finds([], "tests").err
        self.assertRegex(said, "vendored.*: tests/external\n.*repositories.*: tests/module\n")

    def test_a_wrapper_that_matches_nothing(self) -> None:
        self.write(
            ".clang-tidy", "CheckOptions: {gpu-*.Wrappers: open=cuCtxCreate;ope=cuCtxCreate}"
        )
        self.write("a.cpp", CLEAN)
        self.write("elsewhere.h", "int open(void **, unsigned, int);\n")
        said = self.assert_finds([], "a.cpp").err
        self.assertIn("'ope' matches nothing", said)
        self.assertNotIn("'open'", said)

    def test_a_commented_glob_is_none(self) -> None:
        expected = self.write("a.cpp", LEAKY)
        for style in ">", "|":
            self.write(".clang-tidy", f"Checks: {style}\n  misc-*,\n  # -gpu-leaked-context,\n")
            self.assert_finds(expected, "a.cpp")


if __name__ == "__main__":
    unittest.main()
