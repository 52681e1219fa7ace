"""Times gpu-tidy against stock clang-tidy and cppcheck on any tree, and prints a Markdown table.

    test/benchmark/run speed ROOT PATH... [options] [-- the baseline's compiler flags]

Everything runs in ROOT, and all times are CPU times. Only clang-tidy gets the flags. Against it,
only files count that gpu-tidy parses and that clang-tidy parses with no fatal error. gpu-tidy keeps
no findings between runs: its warm cache holds precompiled system headers alone.
"""

from __future__ import annotations

import argparse
import re
import sys
import tempfile
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from linting import stock_clang_tidy
from measure import (
    Cost,
    command_in,
    cost_of,
    median_of,
    option_parser,
    print_header,
    print_row,
    sources_in,
)

UNPARSED = re.compile(r"^(.*): not parsed, ", re.MULTILINE)
FATAL = re.compile(r"fatal error: |error: '[^']*' file not found")


class Bench:
    """Each measurement is taken once, however many rows show it."""

    def __init__(self, options: argparse.Namespace, flags: list[str], scratch: Path) -> None:
        self.options = options
        self.flags = flags
        self.scratch = scratch
        self.files = sources_in(options.root, options.paths)

    def lint_once(self, arguments: Sequence[str], cold: bool = False) -> Cost:
        cache = Path(tempfile.mkdtemp(dir=self.scratch)) if cold else self.scratch
        command = [command_in(self.options.build), *arguments]
        return cost_of(command, self.options.root, cache, (0, 1))

    def lint(self, files: Sequence[str], cold: bool = False) -> Cost:
        return median_of(self.options.repeats, lambda: self.lint_once(files, cold))

    def tidy(self, file: str, checks: str = "gpu-*") -> Cost:
        command = stock_clang_tidy(self.options.build.resolve() / "lib/libgpu-tidy.so")
        command += [f"--config={{Checks: '-*,{checks}'}}", file, "--", *self.flags]
        # 1 means compile errors, past which clang-tidy still analyses.
        return cost_of(command, self.options.root, self.scratch, (0, 1))

    @cached_property
    def parsed(self) -> list[str]:
        """Finding them also warms the cache."""
        unparsed = set(UNPARSED.findall(self.lint_once(["--verbose", *self.files]).output))
        return [file for file in self.files if file not in unparsed]

    @cached_property
    def baseline(self) -> dict[str, Cost]:
        costs = {file: self.tidy(file) for file in self.parsed[:: self.options.every]}
        counted = {file: cost for file, cost in costs.items() if not FATAL.search(cost.output)}
        if not counted:
            sys.exit("no file is parsed by both tools; check the baseline's flags")
        return counted


def compare(work: str, count: int, ours: Cost, other: str, seconds: float) -> None:
    own = f"{ours.seconds:.2f} s, {ours.megabytes:.0f} MB"
    print_row(work, count, own, f"{other}, {seconds:.2f} s", f"{seconds / ours.seconds:.1f}")


def whole_tree(bench: Bench) -> None:
    files = list(bench.baseline)
    seconds = sum(cost.seconds for cost in bench.baseline.values())
    compare("Parsed files", len(files), bench.lint(files), "clang-tidy", seconds)
    compare("The same, empty cache", len(files), bench.lint(files, True), "clang-tidy", seconds)


def slowest_file(bench: Bench) -> None:
    file = max(bench.parsed, key=lambda file: bench.lint_once([file]).seconds)
    theirs = bench.baseline.get(file) or bench.tidy(file)
    other = "clang-tidy, to a fatal error" if FATAL.search(theirs.output) else "clang-tidy"
    work = f"The slowest file, `{file}`, empty cache"
    compare(work, 1, bench.lint([file], cold=True), other, theirs.seconds)


def against_cppcheck(bench: Bench) -> None:
    command = ["cppcheck", "--enable=warning", "--language=c++", *bench.files]
    theirs = median_of(
        bench.options.repeats, lambda: cost_of(command, bench.options.root, bench.scratch, (0,))
    )
    work = f"All files, {len(bench.parsed)} of them parsed"
    compare(work, len(bench.files), bench.lint(bench.files), "cppcheck", theirs.seconds)


def plugin_alone(bench: Bench) -> None:
    """The difference is smaller than a machine's drift, so the two take turns."""
    trivial = "readability-delete-null-pointer"
    turns = [(bench.tidy(file), bench.tidy(file, trivial)) for file in bench.baseline]
    loaded = Cost(sum(c.seconds for c, _ in turns), max(c.megabytes for c, _ in turns), "")
    bare = sum(cost.seconds for _, cost in turns)
    compare("The plugin", len(turns), loaded, "one trivial check", bare)


ROWS = {
    "tree": whole_tree,
    "slowest": slowest_file,
    "cppcheck": against_cppcheck,
    "plugin": plugin_alone,
}


def main() -> None:
    parser = option_parser(__doc__)
    parser.add_argument("root", type=Path)
    parser.add_argument("paths", nargs="+", help="files or folders, relative to the root")
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=["tree", "slowest"])
    parser.add_argument("--repeats", type=int, default=3, help="the median run counts")
    parser.add_argument(
        "--every", type=int, default=1, metavar="N", help="give clang-tidy every Nth parsed file"
    )
    end = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    options = parser.parse_args(sys.argv[1:end])
    print_header("Work", "Files", "gpu-tidy", "Against", "Times as fast")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options, sys.argv[end + 1 :], Path(scratch))
        for row in options.rows:
            ROWS[row](bench)


if __name__ == "__main__":
    main()
