"""What execution and the lint say of each program, and where they differ."""

from __future__ import annotations

import re
from pathlib import Path

from lint import run_lint
from program import MARKER

RACE_CHECKS = {"gpu-stream-race", "gpu-unsynced-host-read", "gpu-unsynced-peer-read"}
CHECKS = RACE_CHECKS | {
    "gpu-leaked-context",
    "gpu-leaked-handle",
    "gpu-leaked-ipc-handle",
    "gpu-leaked-peer-access",
    "gpu-leaked-pool",
    "gpu-missing-peer-access",
    "gpu-uncapped-pool",
    "gpu-unfinished-work",
    "gpu-unrestored-state",
}
NOT_ANALYSED = "gpu-not-analysed"

Verdicts = dict[str, set[str]]


def read_results(text: str) -> tuple[str, Verdicts]:
    """The driver's kind, and for each program the faults that any of its runs showed."""
    driver, *lines = text.splitlines()
    verdicts: Verdicts = {}
    for name, *faults in map(str.split, lines):
        verdicts.setdefault(name, set()).update(faults)
    return driver, verdicts


def lint_verdicts(lint: Path, folder: Path) -> Verdicts:
    verdicts: Verdicts = {}
    owners: dict[tuple[Path, int], str] = {}
    sources = sorted(folder.resolve().glob("programs_*.cpp"))
    for source in sources:
        name = None
        for number, line in enumerate(source.read_text().splitlines(), start=1):
            if match := re.fullmatch(MARKER + r"(\w+)", line):
                name = match[1]
                verdicts[name] = set()
            if name:
                owners[source, number] = name

    # Execution shows work that is left queued, but not the lifetime of host memory.
    (folder / ".clang-tidy").write_text("CheckOptions: {gpu-unfinished-work.Strict: true}\n")
    checks = ",".join(["-*", NOT_ANALYSED, *sorted(CHECKS)])
    for finding in run_lint(lint, folder, [f"--checks={checks}", *map(str, sources)]):
        if (finding.path, finding.line) not in owners:
            raise RuntimeError(f"a finding outside every program: {finding.text}")
        verdicts[owners[finding.path, finding.line]].add(finding.check)
    return verdicts


def compare_with_simulator(linted: Verdicts, executed: Verdicts) -> list[str]:
    """Prints the agreement by check, and returns the differences."""
    differences = []
    print(f"{'check':26} {'both':>6} {'neither':>8} {'lint only':>10} {'run only':>9}")
    for check in sorted(CHECKS | {NOT_ANALYSED}):
        by_lint = {name for name, faults in linted.items() if check in faults}
        by_run = {name for name, faults in executed.items() if check in faults}
        both, neither = len(by_lint & by_run), len(linted) - len(by_lint | by_run)
        print(
            f"{check:26} {both:6} {neither:8} {len(by_lint - by_run):10} {len(by_run - by_lint):9}"
        )
        differences += [f"{name}: only the lint finds {check}" for name in by_lint - by_run]
        differences += [f"{name}: only the simulator finds {check}" for name in by_run - by_lint]
        if check in CHECKS and not by_run:
            differences.append(f"no program has {check}: the sample is too small to test it")
    return sorted(differences)


def compare_with_gpu(linted: Verdicts, executed: Verdicts) -> list[str]:
    """Returns the programs that pass the lint and read stale data. A race need not show."""
    stale = {name for name, faults in executed.items() if "stale" in faults}
    reported = {name for name, faults in linted.items() if faults & RACE_CHECKS}
    passed = linted.keys() - reported
    print(f"passed by the lint: {len(passed)}, of which stale: {len(passed & stale)}")
    print(f"reported by the lint: {len(reported)}, of which stale: {len(reported & stale)}")
    differences = [f"{name}: passes the lint and reads stale data" for name in passed & stale]
    if not stale:
        differences.append("no race showed as stale data, so this run proves nothing")
    return sorted(differences)
