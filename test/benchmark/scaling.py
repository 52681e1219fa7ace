"""Times one long test, with and without a leak, as it grows. The findings are checked too.

test/benchmark/run scaling [--scales 1 10]
"""

from __future__ import annotations

import sys
import tempfile
from functools import partial
from itertools import product
from pathlib import Path

from big_test import big_test
from linting import expected_in, run
from measure import command_in, cost_of, median_of, option_parser, print_header, print_row

SOURCE = "big_test.cpp"


def main() -> int:
    parser = option_parser(__doc__)
    parser.add_argument("--scales", type=int, nargs="+", default=[1, 10])
    parser.add_argument("--repeats", type=int, default=5, help="the median run counts")
    options = parser.parse_args()
    command = [command_in(options.build), SOURCE]
    all_right = True
    print_header("Scale", "Lines", "Seeded leak", "Time", "Peak memory", "Findings")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for scale, leaks in product(options.scales, (False, True)):
            text = big_test(scale, leaking_pair=5 * scale if leaks else None)
            (folder / SOURCE).write_text(text)
            right = run(command, folder, folder).findings == expected_in(SOURCE, text)
            all_right &= right
            cost = median_of(options.repeats, partial(cost_of, command, folder, folder, (0, 1)))
            print_row(
                scale,
                text.count("\n"),
                "yes" if leaks else "no",
                f"{cost.seconds:.3f} s",
                f"{cost.megabytes:.0f} MB",
                "right" if right else "WRONG",
            )
    return int(not all_right)


if __name__ == "__main__":
    sys.exit(main())
