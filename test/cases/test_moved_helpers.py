"""Moves the helpers of each case into a second source file. No verdict may change."""

from __future__ import annotations

import os
import re
import shutil
import tempfile
import unittest
from pathlib import Path

from linting import SOURCE_SUFFIXES, expected_in, run

COMMAND = os.environ["GPU_TIDY"]
INPUTS = Path(__file__).resolve().parents[2] / "test_inputs"
FUNCTION = re.compile(r"(?:static )?((?:[\w:<>]+[ *&]+)+(\w+)\([^;{]*\))\s*\{")
IMMOVABLE = re.compile(r"\b(template|auto|constexpr|inline|main|__global__|__device__)\b| = ")


def declarations(text: str) -> list[str]:
    """Each starts in the first column, with the comments above it."""
    parts = [""]
    for line in text.splitlines(keepends=True):
        code = re.sub(r"\s*(//.*|/\*.*\*/)", "", parts[-1]).strip()
        is_over = code.endswith((";", "}")) or (code.startswith("#") and not code.endswith("\\"))
        if is_over and code.count("{") == code.count("}") and not line[0].isspace():
            parts.append("")
        parts[-1] += line
    return parts


def split(text: str) -> tuple[str, str, str]:
    """The header, the helpers and the rest."""
    header, helpers, rest = "#pragma once\n", "", ""
    for part in declarations(text):
        code = re.sub(r"(?m)^//.*\n", "", part)
        function = FUNCTION.match(code)
        kept = re.findall(r"(?m)^(?:struct|class) (\w+)", rest)
        if any(re.search(rf"\b{name}\b", code) for name in kept):
            rest += part
        elif function and not IMMOVABLE.search(function[1]):
            is_called = len(re.findall(rf"\b{function[2]}\(", text)) > 1
            # A finding in a helper would move to its caller.
            stays = not is_called or "expect" in part or "-ok" in part
            header += f"{function[1]};\n" * is_called
            part = code.removeprefix("static ") if is_called else part
            rest, helpers = (rest + part, helpers) if stays else (rest, helpers + part)
        elif "expect" in part or re.match(r"\w*(TEST|SCENARIO)", code):
            rest += part
        else:
            header += part
    return header, helpers, rest


class MovedHelpers(unittest.TestCase):
    maxDiff = None

    def test_no_verdict_changes(self) -> None:
        moved = 0
        for source in sorted(INPUTS.glob("*/*")):
            # These are about the layout of one file.
            if source.suffix not in SOURCE_SUFFIXES or source.parent.name in (
                *("library", "options", "shortcuts", "unbuilt", "unused-suppression"),
            ):
                continue
            text = source.read_text()
            header, helpers, rest = split(text)
            moved += helpers.count("\n}") + helpers.count("; }")
            with self.subTest(str(source)), tempfile.TemporaryDirectory() as scratch:
                root = Path(scratch).resolve()
                shutil.copytree(source.parent, root / "tests")
                include = '#include "helpers.h"\n'
                (root / "tests/helpers.h").write_text(header)
                (root / "tests/own").mkdir()
                (root / f"tests/own/helpers{source.suffix}").write_text(include + helpers)
                name = f"tests/own/{source.name}"
                (root / name).write_text(include + rest)
                checks = ",".join(["gpu-*", *re.findall(r"(?m)^// checks: (\S+)", text)])
                result = run([COMMAND, f"--checks={checks}", name], root)
                self.assertEqual(result.findings, expected_in(name, include + rest), result.out)
        self.assertGreater(moved, 15)


if __name__ == "__main__":
    unittest.main()
