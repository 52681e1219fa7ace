"""Runs either front end and reads its findings. Shared by the tests and the benchmarks."""

from __future__ import annotations

import os
import re
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

SOURCE_SUFFIXES = (".c", ".cc", ".cpp", ".cxx", ".cu", ".hip")
HIP_FLAGS = [
    *("-x", "hip", "--cuda-host-only", "-nogpulib", "--rocm-path=/usr", "-std=c++17"),
    *("-D__HIP_PLATFORM_AMD__", "-D__AMDGCN_WAVEFRONT_SIZE=64"),
]
WARNING = re.compile(r"^(.+?):(\d+):\d+: warning: .* \[(gpu-[a-z-]+)\]$", re.MULTILINE)
EXPECTATION = re.compile(r"(?://|/\*|#).*\bexpect(-strict)?: (gpu-[a-z-]+(?:,? gpu-[a-z-]+)*)")


class Finding(NamedTuple):
    """The path is relative to the folder of the run."""

    path: str
    line: int
    check: str


@dataclass(frozen=True)
class Result:
    status: int
    out: str
    err: str
    findings: list[Finding]


def run(
    command: Sequence[str | Path], folder: Path, cache: Path | None = None, seconds: float = 300
) -> Result:
    """Runs a command in `folder`, with `cache` in place of the user's cache folder."""
    done = subprocess.run(
        command,
        cwd=folder,
        env={**os.environ, "XDG_CACHE_HOME": str(cache)} if cache else None,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=seconds,
        check=False,
    )
    findings = [
        Finding(os.path.relpath(folder / path, folder), int(line), check)
        for path, line, check in WARNING.findall(done.stdout)
    ]
    return Result(done.returncode, done.stdout, done.stderr, sorted(findings))


def expected_in(path: str, text: str, strict: bool = False) -> list[Finding]:
    """The findings that the `expect:` and `expect-strict:` comments of a source ask for."""
    return sorted(
        Finding(path, number, check)
        for number, line in enumerate(text.split("\n"), start=1)
        if (match := EXPECTATION.search(line)) and (strict or not match[1])
        for check in match[2].replace(",", " ").split()
    )


def stock_clang_tidy(plugin: Path | str) -> list[str]:
    return ["clang-tidy-22", "--quiet", f"--load={plugin}"]
