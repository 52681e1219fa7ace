"""Runs gpu-tidy and reads its findings."""

from __future__ import annotations

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

FINDING = re.compile(r"^(.+?):(\d+):\d+: warning: .* \[(gpu-[a-z-]+)\]$", re.MULTILINE)


@dataclass(frozen=True)
class Finding:
    path: Path
    line: int
    check: str
    text: str


def run_lint(lint: Path, folder: Path, arguments: list[str]) -> list[Finding]:
    """The findings of a run in `folder`, by which relative paths are resolved."""
    command = [str(lint.resolve()), *arguments]
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    findings = [
        Finding((folder / match[1]).resolve(), int(match[2]), match[3], match[0])
        for match in FINDING.finditer(result.stdout)
    ]
    if result.returncode != (1 if findings else 0):
        output = result.stdout + result.stderr
        raise RuntimeError(f"{lint} exited with {result.returncode}:\n{output}")
    return findings
