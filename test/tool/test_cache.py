"""Whatever state the cache is in, it changes no finding."""

import os
import stat
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from linting import Result, run
from project import COMMAND, CUDA_INCLUDE, UNCAPPED, ProjectTest

# The cap comes from a system header, which is what gets precompiled.
SOURCE = "#include <cuda.h>\n#include <limits.h>\n" + UNCAPPED.replace(
    "= {0};", "= {.maxSize = CAP};"
)

TYPES = "typedef struct CUmemPoolProps_st { unsigned long maxSize; } CUmemPoolProps;\n"
# In C, cuda.h is precompiled in a fraction of the time that the C++ stand-ins take.
FLAGS = "--", "-isystem", str(CUDA_INCLUDE)


class Cache(ProjectTest):
    def setUp(self) -> None:
        super().setUp()
        self.cache = self.outside / "cache"
        self.folder = self.cache / "gpu-tidy"
        self.expected = self.write("a.c", UNCAPPED)

    def lint(self, *arguments: str) -> Result:
        return super().lint(*arguments, *(() if "--" in arguments else FLAGS))

    def assert_works_under(self, *launcher: str) -> None:
        result = run([*launcher, COMMAND, "a.c", *FLAGS], self.root, self.cache)
        self.assert_result(result, self.expected)
        self.assertEqual(self.entries(), {})

    def entries(self) -> dict[Path, int]:
        """A file's inode changes when it is written again."""
        return {path: path.stat().st_ino for path in self.folder.glob("llvmcache-*")}

    def test_it_is_private_and_reused(self) -> None:
        self.assert_finds(self.expected, "a.c")
        written = self.entries()
        self.assertTrue(written)
        for path in self.folder, *written:
            self.assertEqual(stat.S_IMODE(path.stat().st_mode) & 0o077, 0, path)
        self.assert_finds(self.write("never_seen.c", "\n" + UNCAPPED), "never_seen.c")
        self.assertEqual(self.entries(), written)

    def test_no_installed_clang_header_is_read(self) -> None:
        """An entry lists each path on disk that was so much as looked for."""
        self.assert_finds(self.expected, "a.c")
        (entry,) = self.entries()
        self.assertIn(b"/usr/include/stdlib.h\0", entry.read_bytes())
        self.assertNotRegex(entry.read_bytes(), rb"/usr/[^\0]*/clang/[^\0]*\.h\0")

    def test_it_is_shared_between_folders(self) -> None:
        self.assert_finds(self.expected, "a.c")
        written = self.entries()
        self.root = self.root.rename(self.outside / "moved")
        self.assert_finds(self.expected, "a.c")
        self.assertEqual(self.entries(), written)

    def test_no_cache_writes_nothing(self) -> None:
        self.assert_finds(self.expected, "a.c", "--no-cache")
        self.assertFalse(self.cache.exists())

    def test_a_changed_header_or_flag_is_noticed(self) -> None:
        expected = self.write("a.c", SOURCE)
        arguments = "a.c", "--", "-isystem", "../system"
        # The two versions have the same size.
        for cap, findings in ("1", []), ("0", expected), ("X", expected):
            self.write("../system/cuda.h", f"{TYPES}enum {{ CAP = {cap} }};\n")
            self.assert_finds(findings, *arguments, "-DX=0")
        self.assert_finds([], *arguments, "-DX=1")

    def test_a_header_that_comes_to_hide_another_is_noticed(self) -> None:
        expected = self.write("a.c", SOURCE)
        arguments = "a.c", "--", "-isystem", "../first", "-isystem", "../second"
        self.write("../first/other.h", "")
        for folder, cap, findings in ("second", 1, []), ("first", 0, expected):
            self.write(f"../{folder}/cuda.h", f"{TYPES}enum {{ CAP = {cap} }};\n")
            self.assert_finds(findings, *arguments)

    def test_corrupt_entries_are_replaced(self) -> None:
        self.assert_finds(self.expected, "a.c")
        for name, corrupt in {
            "empty": lambda data: b"",
            "cut short": lambda data: data[: len(data) // 2],
            "garbled": lambda data: data[:40] + data[:39:-1],
        }.items():
            with self.subTest(name):
                damaged = {path: corrupt(path.read_bytes()) for path in self.entries()}
                self.assertTrue(damaged)
                for path, data in damaged.items():
                    path.write_bytes(data)
                self.assert_finds(self.expected, "a.c")
                self.assertFalse([p for p, data in damaged.items() if p.read_bytes() == data])

    def test_read_only(self) -> None:
        self.folder.mkdir(parents=True, mode=0o500)
        # Root ignores permissions until it gives up that power.
        bound = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
        self.assert_works_under(*bound)

    def test_full(self) -> None:
        self.assert_works_under("sh", "-c", 'trap "" XFSZ; ulimit -f 1; exec "$@"', "sh")

    def test_a_file_is_in_its_place(self) -> None:
        self.cache.write_text("")
        self.assert_finds(self.expected, "a.c")

    def test_one_that_others_can_write_to_is_not_used(self) -> None:
        self.folder.mkdir(parents=True)
        self.folder.chmod(0o777)
        self.assert_finds(self.expected, "a.c")
        self.assertEqual(self.entries(), {})

    def test_runs_at_once(self) -> None:
        with ThreadPoolExecutor(4) as pool:
            for result in pool.map(self.lint, ["a.c"] * 4):
                self.assert_result(result, self.expected)
        written = self.entries()
        self.assert_finds(self.expected, "a.c")
        self.assertEqual(self.entries(), written)


if __name__ == "__main__":
    unittest.main()
