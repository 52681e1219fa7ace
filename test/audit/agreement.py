"""Checks that the audit and the lint find the same leaks in generated programs."""

from __future__ import annotations

import argparse
import os
import random
import sys
from pathlib import Path

import compare
import leftovers
import lifetimes
from program import Program
from verdicts import lint_verdicts, read_results

CHECKS = [
    "gpu-leaked-context",
    "gpu-leaked-handle",
    "gpu-leaked-ipc-handle",
    "gpu-leaked-peer-access",
    "gpu-leaked-pool",
    "gpu-unrestored-state",
]


def generate(seed: int, index: int) -> str:
    program = Program(f"p{index}", random.Random(f"audit/{seed}/{index}"))
    (lifetimes if index % 10 else leftovers).generate(program)
    return program.text()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the programs are kept")
    parser.add_argument("--toolchain", type=Path, default="build/test/execution/toolchain.txt")
    parser.add_argument("--lint", type=Path, default="build/bin/gpu-tidy")
    parser.add_argument("--count", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()

    toolchain = compare.Toolchain.read(options.toolchain)
    programs = [generate(options.seed, index) for index in range(options.count)]
    executable = compare.build(toolchain, options.folder.resolve(), programs)
    os.environ["GPUTEST_AUDIT"] = "gpu-leaked-handle"
    _, executed = read_results(compare.simulate(toolchain, executable))
    linted = lint_verdicts(options.lint, options.folder)

    differences = []
    print(f"{'check':26} {'both':>6} {'lint only':>10} {'audit only':>11}")
    for check in CHECKS:
        by_lint = {name for name, faults in linted.items() if check in faults}
        by_audit = {name for name, faults in executed.items() if f"audit:{check}" in faults}
        lint_only, audit_only = by_lint - by_audit, by_audit - by_lint
        print(f"{check:26} {len(by_lint & by_audit):6} {len(lint_only):10} {len(audit_only):11}")
        differences += [f"{name}: only the lint finds {check}" for name in lint_only]
        differences += [f"{name}: only the audit finds {check}" for name in audit_only]
        if not by_audit:
            differences.append(f"no program has {check}: the sample is too small to test it")
    print(*sorted(differences), f"{len(linted)} programs, {len(differences)} differences", sep="\n")
    return 1 if differences else 0


if __name__ == "__main__":
    sys.exit(main())
