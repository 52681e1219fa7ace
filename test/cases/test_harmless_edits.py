"""Edits the cases in ways that change nothing that they do. No verdict may change."""

from __future__ import annotations

import os
import random
import re
import shutil
import tempfile
import unittest
from pathlib import Path

from linting import expected_in, run

COMMAND = os.environ["GPU_TIDY"]
INPUTS = Path(__file__).resolve().parents[2] / "test_inputs"
SEEDS = range(int(os.environ.get("GPU_TIDY_SEEDS", "3")))
SHARE_EDITED = 0.3

# Each edit is a template for the lines that replace one statement.
CXX_EDITS = (
    ['printf("step\\n");', "{}"],
    ['logStep("step");', "{}"],
    ["for (int n = 0; n < 1000; ++n) logStep(nullptr);", "{}"],
    ["[&] {{ {}", "}}();"],
    ["for (int once = 0; once < 1; ++once) {{", "{}", "}}"],
    ["try {{", "{}", "}} catch (...) {{ throw; }}"],
)
PYTHON_EDITS = (
    ['print("step")', "{}"],
    ['log_step("step")', "{}"],
    ["for _n in range(1000):", "    log_step(_n)", "{}"],
    ["(lambda: sorted([2, 1]))()", "{}"],
    ["for _once in range(1):", "    {}"],
    ["try:", "    {}", "finally:", "    pass"],
)
CXX_CALL = re.compile(r"(  )((?:cu|hip|ur)\w+\(.*\);.*|\w+<<<.*>>>\(.*\);.*)")
PYTHON_CALL = re.compile(r"(    )(\w+\.[\w.]+\(.*\)(?:  #.*)?)")
RENAMED = re.compile(r"(?<![-.:>\w\"'])(ctx|props|source|target|host|values|writer)\b(?![=\"'])")


def edit(text: str, is_python: bool, chance: random.Random) -> str:
    call, edits = (PYTHON_CALL, PYTHON_EDITS) if is_python else (CXX_CALL, CXX_EDITS)
    lines = [] if is_python else ["#include <stdio.h>", "void logStep(const char *);"]
    for line in text.split("\n"):
        match = call.fullmatch(line)
        # A marker belongs to the statement below it, and a macro to its lines.
        is_tied = bool(lines) and ("-ok" in lines[-1] or lines[-1].endswith((",", "\\")))
        if match and not is_tied and chance.random() < SHARE_EDITED:
            lines += [match[1] + part.format(match[2]) for part in chance.choice(edits)]
        else:
            lines.append(line)
    return RENAMED.sub(r"\1_renamed", "\n".join(lines))


class HarmlessEdits(unittest.TestCase):
    maxDiff = None

    def check(self, folder: Path, seed: int) -> None:
        with tempfile.TemporaryDirectory() as scratch:
            root = Path(shutil.copytree(folder, Path(scratch).resolve() / "tests"))
            chance = random.Random(seed)
            expected, edited = [], []
            for path in sorted(root.glob("[!.]*")):
                text = path.read_text()
                if path.suffix != ".c" and "// checks:" not in text:
                    path.write_text(edit(text, path.suffix == ".py", chance))
                    edited.append(f"tests/{path.name}")
                    expected += expected_in(edited[-1], path.read_text())
            shutil.copy(INPUTS / ".clang-tidy", root)
            self.assertTrue(expected)
            self.assertEqual(run([COMMAND, *edited], root.parent).findings, sorted(expected))

    def test_no_verdict_changes(self) -> None:
        for name in (
            *("leaked-context", "leaked-peer-access", "leaked-pool", "missing-peer-access"),
            *("unseen", "unsynced-host-read", "unsynced-peer-read"),
            *("python/leaks", "python/ordering", "python/reads"),
        ):
            for seed in SEEDS:
                with self.subTest(name, seed=seed):
                    self.check(INPUTS / name, seed)


if __name__ == "__main__":
    unittest.main()
