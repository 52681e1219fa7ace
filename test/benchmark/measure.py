"""What the benchmarks share: their options, a stopwatch and a table."""

from __future__ import annotations

import argparse
import os
import subprocess
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from linting import SOURCE_SUFFIXES

BUILD = Path(__file__).resolve().parents[2] / "build"


@dataclass(frozen=True)
class Cost:
    seconds: float
    """CPU time, that of child processes included."""
    megabytes: float
    """The peak of the largest single process."""
    output: str


def option_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--build", type=Path, default=BUILD, help="holds bin/ and lib/")
    return parser


def command_in(build: Path) -> str:
    return str(build.resolve() / "bin/gpu-tidy")


def sources_in(root: Path, paths: Sequence[str]) -> list[str]:
    """The sources that the paths stand for, relative to `root` as the paths are."""
    sources: set[str] = set()
    for path in paths:
        files = [root / path, *(root / path).rglob("*")]
        found = [file for file in files if file.suffix in SOURCE_SUFFIXES and file.is_file()]
        if not found:
            sys.exit(f"there are no sources at {root / path}")
        sources |= {os.path.relpath(file, root) for file in found}
    return sorted(sources)


def cost_of(command: Sequence[str], folder: Path, cache: Path, allowed: Sequence[int]) -> Cost:
    environment = {**os.environ, "XDG_CACHE_HOME": str(cache)}
    with subprocess.Popen(
        command, cwd=folder, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    ) as child:
        assert child.stdout
        output = child.stdout.read().decode(errors="replace")
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode not in allowed:
        sys.exit(f"exit status {child.returncode} from: {' '.join(command)[:500]}")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output)


def median_of(repeats: int, measure: Callable[[], Cost]) -> Cost:
    return sorted((measure() for _ in range(repeats)), key=lambda c: c.seconds)[repeats // 2]


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_header(*titles: str) -> None:
    print_row(*titles)
    print("|---" * len(titles) + "|")
