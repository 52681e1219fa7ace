"""Times launches.cu bare, under the audit and under compute-sanitizer, in alternation."""

from __future__ import annotations

import argparse
import statistics
import subprocess
import time
from pathlib import Path


def seconds(command: list[str | Path]) -> float:
    start = time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the build folder of test/audit/gpu")
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--sanitizer-rounds", type=int, default=1)
    options = parser.parse_args()
    bare, audited = options.folder / "launches_bare", options.folder / "launches_audited"
    commands: dict[str, list[str | Path]] = {
        "bare": [bare],
        "audit": [audited],
        "audit, with handles": ["env", "GPUTEST_AUDIT=gpu-leaked-handle", audited],
    }
    seconds([bare])
    rounds = [
        {name: seconds(each) for name, each in commands.items()} for _ in range(options.rounds)
    ]
    times = {name: [each[name] for each in rounds] for name in commands}
    times["compute-sanitizer"] = [
        seconds(["compute-sanitizer", "--leak-check", "full", bare])
        for _ in range(options.sanitizer_rounds)
    ]
    base = statistics.median(times["bare"])
    for name, each in times.items():
        median = statistics.median(each)
        spread = f"{min(each):.2f} to {max(each):.2f}"
        print(f"{name:20} {median:6.2f} s ({spread}) {median / base - 1:+.1%}")


if __name__ == "__main__":
    main()
