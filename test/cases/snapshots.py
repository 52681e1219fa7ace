"""Holds the whole output for test_inputs/ against test/snapshots/.

The cases' comments say which findings are right. A snapshot also pins their columns, wording,
notes, fixes and baseline keys, so that a change to any of those shows in review. To refresh them:

    cmake --build build --target update-snapshots
"""

from __future__ import annotations

import argparse
import difflib
import json
import re
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

from linting import SOURCE_SUFFIXES, run

ROOT = Path(__file__).resolve().parents[2]
INPUTS = ROOT / "test_inputs"
SNAPSHOTS = ROOT / "test/snapshots"


def cases() -> list[Path]:
    """Each C or C++ source, and each folder of Python."""
    sources = [path for path in INPUTS.rglob("*") if path.suffix in SOURCE_SUFFIXES]
    return sorted([*sources, *(INPUTS / "python").iterdir()])


def render(finding: dict[str, Any]) -> str:
    def place(at: dict[str, Any]) -> str:
        return f"{Path(at['path']).name}:{at['line']}:{at['column']}"

    lines = [
        f"{place(finding)}: {finding['message']} [{finding['check']}]",
        f"  key: {finding['function'] or '-'} | {finding['variable'] or '-'}",
        *(f"  {place(note)}: {note['message']}" for note in finding["notes"]),
        *(f"  {place(e)}: {e['length']} bytes become {e['replacement']!r}" for e in finding["fix"]),
    ]
    return "".join(line + "\n" for line in lines)


def snapshot_of(case: Path, command: Path, cache: Path) -> str:
    folder = case if case.is_dir() else case.parent
    text = "" if case.is_dir() else case.read_text()
    checks = ",".join(["gpu-*", *re.findall(r"^// checks: (\S+)", text, re.MULTILINE)])
    with tempfile.TemporaryDirectory() as scratch:
        # In a copy, neither this project's compile database nor its headers can be found.
        root = Path(scratch).resolve()
        shutil.copytree(folder, root / folder.relative_to(ROOT))
        shutil.copy(INPUTS / ".clang-tidy", root / INPUTS.name)

        def findings(*more: str) -> list[str]:
            options = ["--format=json", "--pool-cap=64MiB", f"--checks={checks}", *more]
            result = run([command, *options, case.relative_to(ROOT)], root, cache)
            return [render(finding) for finding in json.loads(result.out)["findings"]]

        plain, strict = findings(), findings("--strict")
    added = [finding for finding in strict if finding not in plain]
    lost = [finding for finding in plain if finding not in strict]
    sections = [("", plain), ("== Only with --strict\n", added), ("== Only without it\n", lost)]
    return "".join(title + "".join(found) for title, found in sections if found)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--command", type=Path, required=True)
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--update", action="store_true")
    options = parser.parse_args()
    now = {
        SNAPSHOTS / f"{case.relative_to(INPUTS)}.txt": snapshot_of(
            case, options.command.resolve(), options.cache.resolve()
        )
        for case in cases()
    }
    differences: list[str] = []
    for path in sorted({*now, *SNAPSHOTS.rglob("*.txt")}):
        old, new = path.read_text() if path.exists() else "", now.get(path, "")
        name = str(path.relative_to(ROOT))
        differences += difflib.unified_diff(old.splitlines(True), new.splitlines(True), name, name)
        if options.update and new:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(new)
        elif options.update:
            path.unlink(missing_ok=True)
    sys.stdout.writelines(differences)
    return int(bool(differences) and not options.update)


if __name__ == "__main__":
    sys.exit(main())
