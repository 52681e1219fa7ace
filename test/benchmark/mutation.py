"""Deletes one cap, sync or release at a time from clean tests, and looks for a new finding.

    test/benchmark/run mutation ROOT PATH... [options]

It works in a copy of ROOT. Not every mutant breaks a rule: a sync may be redundant, or guard
something that no check covers. So the mutants are listed, to be read.
"""

from __future__ import annotations

import functools
import random
import re
import shutil
import subprocess
import tempfile
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from linting import Finding, run
from measure import command_in, option_parser, print_header, print_row, sources_in


class Kind(NamedTuple):
    pattern: str
    checks: tuple[str, ...]


def call_to(*names: str) -> str:
    return rf"\b(?:cu|cuda|hip|ur)(?:{'|'.join(names)})(?:Exp)?\s*\("


KINDS = {
    "cap": Kind(r"(?:\.|->)\s*(?:maxSize|max_pool_size)\s*=[^=]", ("gpu-uncapped-pool",)),
    "context": Kind(
        call_to("CtxDestroy", "DevicePrimaryCtxRelease", "ContextRelease", "CtxPopCurrent"),
        ("gpu-leaked-context",),
    ),
    "pool": Kind(call_to("(?:Mem|USM)PoolDestroy", "USMPoolRelease"), ("gpu-leaked-pool",)),
    "peer": Kind(call_to("(?:Device|Ctx|UsmP2P)DisablePeerAccess"), ("gpu-leaked-peer-access",)),
    "ipc": Kind(
        call_to("IpcCloseMemHandle", "IPC(?:Close|Put)MemHandle"), ("gpu-leaked-ipc-handle",)
    ),
    "sync": Kind(
        call_to("(?:Device|Stream|Event|Ctx)Synchronize", "StreamWaitEvent", "QueueFinish"),
        ("gpu-unsynced-peer-read", "gpu-unsynced-host-read"),
    ),
    # These two take in the spellings of libraries and of tests' own helpers.
    "wait": Kind(
        r"(?:\b|_|(?<=[a-z])(?=S))(?:[Ss]ynchronize|sync|sync_stream|wait|wait_and_throw)\s*\(",
        ("gpu-unsynced-host-read", "gpu-stream-race", "gpu-unfinished-work"),
    ),
    "handle": Kind(
        r"(?:\b(?:cuda|cu|hip|ze)\w*(?:Destroy|Free)\w*|::(?:destroy_\w+|free|free_memory))\s*\(",
        ("gpu-leaked-handle", "gpu-leaked-context"),
    ),
}
# A statement that names an error expects its call to be refused.
ERROR_CODE = re.compile(r"\b(?:(?:cuda|hip)Error[A-Z]|(?:CUDA|UR_RESULT)_ERROR_)")
# A whole statement that begins a line, and no control flow. It may wrap, but holds no block.
STATEMENT = re.compile(
    r"^[ \t]*(?!(?:if|else|for|while|do|return|case|default)\b)[A-Za-z_(][^;{}#]*;", re.MULTILINE
)
# Of `queue.copy(a, b).wait();`, only the wait goes.
CHAINED_WAIT = re.compile(r"(?<=\))\s*\.\s*wait(?:_and_throw)?\(\)\s*;$")
NOT_CODE = re.compile(
    r'//.*|/\*(?s:.*?)\*/|^[ \t]*#(?:.*\\\n)*.*|"(?:\\.|[^"\\\n])*"', re.MULTILINE
)


class Mutant(NamedTuple):
    kind: str
    path: str
    line: int
    deleted: str
    text: str


def blanked(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)


def without_dead_code(text: str) -> str:
    """Blanks what lies under `#if 0`."""
    lines = []
    depth = 0
    for line in text.split("\n"):
        if re.match(r"\s*#\s*if" + ("" if depth else r"\s+0\b"), line):
            depth += 1
        elif depth and re.match(r"\s*#\s*" + ("(endif|el)" if depth == 1 else "endif"), line):
            depth -= 1
        lines.append(blanked(line) if depth else line)
    return "\n".join(lines)


def mutants_of(path: str, text: str) -> Iterator[Mutant]:
    code = NOT_CODE.sub(lambda match: blanked(match[0]), without_dead_code(text))
    for statement in STATEMENT.finditer(code):
        start, end = statement.span()
        # Deleting a declaration would break the code after it.
        is_declaration = re.match(r"\s*[\w:]+[\s*&]+[\w\s]+[=(]", statement[0])
        if is_declaration or ERROR_CODE.search(statement[0]):
            continue
        for kind, (pattern, _) in KINDS.items():
            if re.search(pattern, statement[0]):
                chained = CHAINED_WAIT.search(statement[0])
                cut = start + (chained.start() if chained else 0)
                mutated = text[:cut] + blanked(text[cut : end - 1]) + text[end - 1 :]
                line = text.count("\n", 0, start) + 1
                yield Mutant(kind, path, line, " ".join(statement[0].split()), mutated)


def is_in_clean_function(mutant: Mutant, findings: set[Finding]) -> bool:
    """Whether the checks that should notice are silent, between two first-column braces."""
    lines = mutant.text.split("\n")
    ends = [number for number, line in enumerate(lines, start=1) if line.startswith("}")]
    return not any(
        finding.path == mutant.path
        and finding.check in KINDS[mutant.kind].checks
        and bisect_left(ends, finding.line) == bisect_left(ends, mutant.line)
        for finding in findings
    )


def main() -> None:
    parser = option_parser(__doc__)
    parser.add_argument("root", type=Path, help="the top of the repository")
    parser.add_argument("paths", nargs="+", help="files or folders, relative to the root")
    parser.add_argument("--kinds", nargs="+", choices=list(KINDS), default=list(KINDS))
    parser.add_argument("--sample", type=int, metavar="N", help="at most N mutants of each kind")
    parser.add_argument("--per-file", type=int, metavar="N", help="and N from one file")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    mutants = [
        mutant
        for path in sources_in(options.root, options.paths)
        for mutant in mutants_of(path, (options.root / path).read_text("latin-1"))
        if mutant.kind in options.kinds
    ]
    random.Random(options.seed).shuffle(mutants)

    tried: Counter[str] = Counter()
    taken: Counter[tuple[str, str]] = Counter()
    survivors: list[Mutant] = []
    reported: list[Mutant] = []
    with tempfile.TemporaryDirectory() as scratch:
        copy, cache = Path(scratch, "tree"), Path(scratch, "cache")
        shutil.copytree(options.root, copy, symlinks=True, ignore=shutil.ignore_patterns(".git"))
        subprocess.run(["git", "init", "--quiet", copy], check=True)

        def findings_in(path: str) -> set[Finding]:
            command = [command_in(options.build), "--checks=gpu-leaked-handle", path]
            findings = run(command, copy, cache).findings
            return {finding for finding in findings if finding.check != "gpu-not-analysed"}

        findings_before = functools.cache(findings_in)
        for mutant in mutants:
            # Writing to a link could change the original tree.
            if tried[mutant.kind] == options.sample or (copy / mutant.path).is_symlink():
                continue
            if taken[mutant.kind, mutant.path] == options.per_file:
                continue
            before = findings_before(mutant.path)
            if not is_in_clean_function(mutant, before):
                continue
            tried[mutant.kind] += 1
            taken[mutant.kind, mutant.path] += 1
            (copy / mutant.path).write_text(mutant.text, "latin-1")
            (survivors if findings_in(mutant.path) <= before else reported).append(mutant)
            shutil.copy(options.root / mutant.path, copy / mutant.path)

    print_header("Deleted", "Mutants", "Reported", "Survived")
    for kind in options.kinds:
        survived = sum(mutant.kind == kind for mutant in survivors)
        print_row(kind, tried[kind], tried[kind] - survived, survived)
    for title, group in (("Reported", reported), ("Survived", survivors)):
        print(f"\n{title}:")
        for mutant in sorted(group):
            print(f"{mutant.path}:{mutant.line}: {mutant.kind}: {mutant.deleted}")


if __name__ == "__main__":
    main()
