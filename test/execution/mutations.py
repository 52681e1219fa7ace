"""Removes one cap, sync or release at a time from the runtime tests, and expects the lint to fire.

The tests are copied away from gputest's headers, so this also shows that the lint knows gputest's
types where they are missing. With --headers it is given them.
"""

from __future__ import annotations

import argparse
import shutil
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from lint import run_lint

RUNTIME_TESTS = Path(__file__).resolve().parents[1] / "runtime"


@dataclass(frozen=True)
class Mutation:
    file: str
    check: str
    old: str
    new: str = ""


MUTATIONS = [
    Mutation("pool_test.cpp", "gpu-uncapped-pool", "props.maxSize = default_pool_cap;"),
    Mutation(
        "pool_test.cpp",
        "gpu-uncapped-pool",
        "pool_cap{4 * default_pool_cap}",
        "pool_cap::uncapped()",
    ),
    Mutation("copy_test.cpp", "gpu-unsynced-peer-read", "synchronize(resident);"),
    Mutation(
        "copy_test.cpp",
        "gpu-unsynced-peer-read",
        "synchronize(resident);",
        "synchronize(device0());",
    ),
    Mutation("copy_test.cpp", "gpu-unsynced-peer-read", "written.order_before(consumer);"),
    Mutation("owner_test.cpp", "gpu-leaked-context", "EXPECT_EQ(cuCtxDestroy(raw), CUDA_SUCCESS);"),
    Mutation("pool_test.cpp", "gpu-leaked-pool", "EXPECT_EQ(cuMemPoolDestroy(raw), CUDA_SUCCESS);"),
    Mutation(
        "peer_test.cpp",
        "gpu-leaked-peer-access",
        "EXPECT_EQ(cuCtxDisablePeerAccess(peer.handle()), CUDA_SUCCESS);",
    ),
]


def checks_that_fire(lint: Path, file: str, text: str, flags: list[str]) -> set[str]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copy(RUNTIME_TESTS / "support.hpp", folder)
        (folder / file).write_text(text)
        return {finding.check for finding in run_lint(lint, folder, ["--strict", file, *flags])}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lint", type=Path)
    parser.add_argument("--headers", type=Path, help="the folder that holds gputest/")
    options = parser.parse_args()
    flags = ["--", f"-I{options.headers.resolve()}"] if options.headers else []

    originals = {
        mutation.file: (RUNTIME_TESTS / mutation.file).read_text() for mutation in MUTATIONS
    }
    cases: list[tuple[str, str, str, set[str]]] = [
        (file, "unchanged", text, set()) for file, text in originals.items()
    ]
    for mutation in MUTATIONS:
        text = originals[mutation.file]
        if text.count(mutation.old) != 1:
            raise RuntimeError(f"{mutation.file} must hold this once: {mutation.old}")
        change = f"'{mutation.old}' -> '{mutation.new}'"
        cases.append(
            (mutation.file, change, text.replace(mutation.old, mutation.new), {mutation.check})
        )

    failed = False
    for file, change, text, expected in cases:
        fired = checks_that_fire(options.lint, file, text, flags)
        failed |= fired != expected
        verdict = "ok" if fired == expected else f"FAILED, expected {sorted(expected)}"
        print(f"{file}, {change}: {sorted(fired)} {verdict}")
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
