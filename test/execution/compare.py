"""Checks the lint against execution, on generated programs.

simulate   generate programs, run them on the simulator, and compare with the lint
build      generate programs for one real GPU; run FOLDER/programs there, and keep its output
judge      compare such output with the lint
"""

from __future__ import annotations

import argparse
import os
import random
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import access
import leftovers
import lifetimes
import ordering
import streams
from program import Program
from verdicts import compare_with_gpu, compare_with_simulator, lint_verdicts, read_results

PROGRAMS_PER_FILE = 250


@dataclass(frozen=True)
class Toolchain:
    """How to build and run programs, as CMake wrote it to toolchain.txt."""

    compiler: list[str]
    libraries: list[str]
    simulator_folder: str

    @staticmethod
    def read(path: Path) -> Toolchain:
        lines = path.read_text().splitlines()
        compiler, libraries, simulator = (
            [item for item in line.split(";") if item] for line in lines
        )
        return Toolchain(compiler, libraries, simulator[0])


def generate(seed: int, index: int, *, one_gpu: bool) -> str:
    """A program depends on its seed and index alone, so a larger count only adds programs."""
    program = Program(f"p{index}", random.Random(f"{seed}/{index}"))
    kind = program.rng.random()
    if kind < (0.5 if one_gpu else 0.2):
        streams.generate(program)
    elif one_gpu or kind < 0.5:
        ordering.generate(program, one_gpu=one_gpu)
    elif kind < 0.77:
        lifetimes.generate(program)
    elif kind < 0.89:
        leftovers.generate(program)
    else:
        access.generate(program)
    return program.text()


def build(toolchain: Toolchain, folder: Path, programs: list[str]) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    for old in folder.glob("programs_*.cpp"):
        old.unlink()
    shutil.copy(Path(__file__).with_name("harness.hpp"), folder)
    sources = []
    for start in range(0, len(programs), PROGRAMS_PER_FILE):
        source = folder / f"programs_{start:05}.cpp"
        source.write_text(
            "\n".join(['#include "harness.hpp"\n', *programs[start : start + PROGRAMS_PER_FILE]])
        )
        sources.append(str(source))
    executable = folder / "programs"
    subprocess.run(
        [*toolchain.compiler, *sources, "-o", executable, *toolchain.libraries], check=True
    )
    return executable


def simulate(toolchain: Toolchain, executable: Path) -> str:
    environment = os.environ | {"LD_LIBRARY_PATH": toolchain.simulator_folder}
    environment.pop("GPUTEST_SIM_DEVICES", None)
    result = subprocess.run(
        [executable], env=environment, stdout=subprocess.PIPE, text=True, check=False
    )
    if result.returncode != 0:
        raise RuntimeError(f"{executable} failed after: {result.stdout[-200:]}")
    executable.with_name("results.txt").write_text(result.stdout)
    return result.stdout


def judge(lint: Path, folder: Path, results: str) -> int:
    driver, executed = read_results(results)
    linted = lint_verdicts(lint, folder)
    if executed.keys() != linted.keys():
        raise RuntimeError(f"the results are not those of the programs in {folder}")
    compare = compare_with_simulator if driver == "simulator" else compare_with_gpu
    differences = compare(linted, executed)
    for difference in differences:
        print(difference)
    print(f"{len(linted)} programs in {folder}, {len(differences)} differences")
    return 1 if differences else 0


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    commands = parser.add_subparsers(dest="command", required=True)
    for name, count in (("simulate", 2000), ("build", 300), ("judge", None)):
        command = commands.add_parser(name)
        command.add_argument("folder", type=Path, help="where the programs are kept")
        if count:
            command.add_argument(
                "--toolchain", type=Path, default="build/test/execution/toolchain.txt"
            )
            command.add_argument("--count", type=int, default=count)
            command.add_argument("--seed", type=int, default=1)
        else:
            command.add_argument("results", type=Path, help="the output of FOLDER/programs")
        if name != "build":
            command.add_argument("--lint", type=Path, default="build/bin/gpu-tidy")
    return parser.parse_args()


def main() -> int:
    options = parse_arguments()
    folder = options.folder.resolve()
    if options.command == "judge":
        return judge(options.lint, folder, options.results.read_text())
    toolchain = Toolchain.read(options.toolchain)
    one_gpu = options.command == "build"
    programs = [generate(options.seed, index, one_gpu=one_gpu) for index in range(options.count)]
    executable = build(toolchain, folder, programs)
    return 0 if one_gpu else judge(options.lint, folder, simulate(toolchain, executable))


if __name__ == "__main__":
    sys.exit(main())
