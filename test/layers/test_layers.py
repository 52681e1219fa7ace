"""Each folder uses only those below it, and the lowest know nothing of GPUs or of checks."""

from __future__ import annotations

import re
import unittest
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# Lowest first. Layers that share a rank do not use each other.
RANKS = {
    "support": 0,
    "analysis/ir": 1,
    "analysis/engine": 2,
    "analysis/gpu": 3,
    "frontend/cxx": 5,
    "frontend/python": 5,
    "frontend": 4,
    "checks": 5,
    "tool": 6,
}
# The plugin is a program, which puts the layers together as the command does.
PROGRAMS = {"checks/Module.cpp"}


def layer_of(path: str) -> str | None:
    return next((layer for layer in RANKS if path.startswith(layer + "/")), None)


def sources(*folders: str) -> Iterator[tuple[str, str]]:
    for folder in folders:
        for file in sorted((ROOT / folder).rglob("*")):
            if file.suffix in {".h", ".cpp", ".def"} and "standins" not in file.parts:
                yield file.relative_to(ROOT).as_posix(), file.read_text()


class Layers(unittest.TestCase):
    def test_a_layer_includes_only_those_below_it(self) -> None:
        upward = []
        for path, text in sources("support", "analysis", "frontend", "checks", "tool"):
            own = layer_of(path)
            for included in re.findall(r'^#include "(.*)"', text, re.MULTILINE):
                other = layer_of(included)
                if other and other != own and RANKS[other] >= RANKS[own] and path not in PROGRAMS:
                    upward.append((path, included))
        self.assertEqual(upward, [])

    def test_only_the_cxx_front_end_and_the_plugin_use_clang(self) -> None:
        users = {
            path
            for path, text in sources("support", "analysis", "frontend/python", "checks")
            if '#include "clang/' in text
        }
        self.assertEqual(users, PROGRAMS)

    def test_the_engine_and_the_ir_name_no_gpu_api(self) -> None:
        words = re.compile(r"\b(?:cu|cuda|hip|ur)[A-Z]\w*|CUDA|HIP|\b(?:Gpu|Stream|Peer|Device)\b")
        found = {
            path: words.findall(text) for path, text in sources("analysis/ir", "analysis/engine")
        }
        self.assertEqual({path: named for path, named in found.items() if named}, {})

    def test_the_analysis_names_no_check(self) -> None:
        checks = re.findall(r"^CHECK\((\w+)\)", (ROOT / "checks/Checks.def").read_text(), re.M)
        self.assertGreater(len(checks), 5)
        named = [(p, c) for p, text in sources("analysis", "frontend") for c in checks if c in text]
        self.assertEqual(named, [])


if __name__ == "__main__":
    unittest.main()
