"""Times gpu-tidy against stock clang-tidy and cppcheck on any tree, and prints a Markdown table.

    test/benchmark/run speed ROOT PATH... [options] [-- the baseline's compiler flags]

Everything runs in ROOT. Only clang-tidy gets the flags. gpu-tidy keeps no findings between runs,
and its warm cache holds precompiled system headers alone.
"""

from __future__ import annotations

import argparse
import re
import sys
import tempfile
from functools import cache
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

DEFAULT = "-*,gpu-*"
CORE = "-*,gpu-uncapped-pool,gpu-unsynced-peer-read,gpu-leaked-context,gpu-not-analysed"
TRIVIAL = "-*,readability-delete-null-pointer"
CALLS_OF_INTEREST = re.compile(
    rb"\b(?:cu|cuda|hip|ur)\w*(?:Pool|Peer|Ctx|ContextCreate|ContextRetain)\w*\s*\("
)
ROWS = "default", "core", "cold", "relevant", "one", "plugin", "jobs", "memory", "cppcheck"
Files = tuple[str, ...]


class Bench:
    """Each measurement is taken once, however many rows show it."""

    def __init__(self, options: argparse.Namespace, flags: list[str], scratch: Path) -> None:
        self.options = options
        self.flags = flags
        self.scratch = scratch
        self.lint = cache(self._lint)
        self.stock = cache(self._stock)

    def _lint(self, files: Files, checks: str = DEFAULT, jobs: int = 0, cold: bool = False) -> Cost:
        command = [command_in(self.options.build), f"-j{jobs or self.options.jobs}"]
        command += [f"--checks={checks}", *files]

        def once() -> Cost:
            folder = Path(tempfile.mkdtemp(dir=self.scratch)) if cold else self.scratch
            return cost_of(command, self.options.root, folder, (0, 1))

        if not cold:
            once()
        return median_of(self.options.repeats, once)

    def _stock(self, files: Files, checks: str = DEFAULT) -> Cost:
        plugin = self.options.build.resolve() / "lib/libgpu-tidy.so"
        tidy = stock_clang_tidy(plugin)
        if checks == TRIVIAL:
            tidy.pop()
        listing = self.scratch / "files"
        listing.write_text("\0".join(files))
        command = ["xargs", "-0", "-a", str(listing), "-I{}", f"-P{self.options.jobs}", *tidy]
        command += [f"--config={{Checks: '{checks}'}}", "{}", "--", *self.flags]
        # 123 means that some file has compile errors, past which clang-tidy still analyses.
        return median_of(
            self.options.baseline_repeats,
            lambda: cost_of(command, self.options.root, self.scratch, (0, 123)),
        )

    def plugin_and_trivial(self, files: Files) -> tuple[float, float]:
        """The difference is smaller than a machine's drift, so they take turns, batch by batch."""
        size = self.options.jobs
        batches = [files[start : start + size] for start in range(0, len(files), size)]
        turns = [(self._stock(b).seconds, self._stock(b, TRIVIAL).seconds) for b in batches]
        return sum(loaded for loaded, _ in turns), sum(bare for _, bare in turns)

    def cppcheck(self, files: Files) -> Cost:
        command = ["cppcheck", "--enable=warning", "--language=c++", f"-j{self.options.jobs}"]
        return cost_of([*command, *files], self.options.root, self.scratch, (0,))


def compare(work: str, files: Files, ours: Cost, other: str, theirs: Cost) -> None:
    seconds = f"{ours.seconds:.3f} s", other, f"{theirs.seconds:.3f} s"
    print_row(work, len(files), *seconds, f"{theirs.seconds / ours.seconds:.2f} times as fast")


def measure_row(row: str, bench: Bench, files: Files, relevant: Files) -> None:
    stock = "stock clang-tidy"
    if row == "default":
        compare("Default checks, warm", files, bench.lint(files), stock, bench.stock(files))
    elif row == "core":
        compare("Core checks, warm", files, bench.lint(files, CORE), stock, bench.stock(files))
    elif row == "cold":
        for name, checks in ("Default", DEFAULT), ("Core", CORE):
            cold = bench.lint(files, checks, cold=True)
            compare(f"{name} checks, empty cache", files, cold, stock, bench.stock(files))
    elif row == "jobs":
        compare("`-j2`", files, bench.lint(files, jobs=2), "`-j1`", bench.lint(files, jobs=1))
    elif row == "cppcheck":
        theirs = bench.cppcheck(files)
        compare("Default checks, warm", files, bench.lint(files), "cppcheck", theirs)
        compare("Core checks, warm", files, bench.lint(files, CORE), "cppcheck", theirs)
    elif row == "memory":
        for some in files[::10], files:
            warm, cold = bench.lint(some), bench.lint(some, cold=True)
            peak = f"{warm.megabytes:.0f} MB warm, {cold.megabytes:.0f} MB cold"
            print_row("Peak memory of a process", len(some), peak, "", "", "")
    elif not relevant:
        print_row(f"{row}: no file calls pool, peer or context APIs", 0, "", "", "", "")
    elif row == "relevant":
        work = "Files that call pool, peer or context APIs"
        compare(work, relevant, bench.lint(relevant), stock, bench.stock(relevant))
    elif row == "one":
        one = (relevant[len(relevant) // 2],)
        compare(f"The median-sized one, `{one[0]}`", one, bench.lint(one), stock, bench.stock(one))
    else:
        loaded, bare = bench.plugin_and_trivial(relevant)
        times = f"{loaded:.3f} s", "one trivial check", f"{bare:.3f} s"
        print_row("The plugin, on such files", len(relevant), *times, f"{loaded / bare - 1:+.1%}")


def main() -> None:
    parser = option_parser(__doc__)
    parser.add_argument("root", type=Path)
    parser.add_argument("paths", nargs="+", help="files or folders, relative to the root")
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=ROWS)
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--repeats", type=int, default=3, help="the median run counts")
    parser.add_argument("--baseline-repeats", type=int, default=1)
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth file")
    end = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    options = parser.parse_args(sys.argv[1:end])

    files = tuple(sources_in(options.root, options.paths)[:: options.every])
    texts = {file: (options.root / file).read_bytes() for file in files}
    relevant = [file for file in files if CALLS_OF_INTEREST.search(texts[file])]
    relevant.sort(key=lambda file: len(texts[file]))
    print_header("Work", "Files", "Ours", "Against", "Theirs", "Result")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options, sys.argv[end + 1 :], Path(scratch))
        for row in options.rows:
            measure_row(row, bench, files, tuple(relevant))


if __name__ == "__main__":
    main()
