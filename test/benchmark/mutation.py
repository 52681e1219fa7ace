"""Deletes one cap, sync or release at a time from files that lint clean, and lints again.

    test/benchmark/run mutation ROOT PATH... [options]

It works in a copy of ROOT. Not every mutant breaks a rule: a sync may be redundant, or guard
something that no check covers. So the survivors are listed, to be read.
"""

from __future__ import annotations

import random
import re
import shutil
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from linting import run
from measure import command_in, option_parser, print_header, print_row, sources_in

API = r"\b(?:cu|cuda|hip|ur)"
KINDS = {
    "cap": r"(?:\.|->)\s*(?:maxSize|max_pool_size)\s*=[^=]",
    "context": API + r"(?:CtxDestroy|DevicePrimaryCtxRelease|ContextRelease|CtxPopCurrent)\b",
    "pool": API + r"(?:MemPoolDestroy|USMPoolRelease|USMPoolDestroyExp)\b",
    "peer": API + r"(?:Device|Ctx|UsmP2P)DisablePeerAccess",
    "ipc": API + r"(?:IpcCloseMemHandle|IPC(?:Close|Put)MemHandleExp)\b",
    "sync": API + r"(?:(?:Device|Stream|Event|Ctx)Synchronize|StreamWaitEvent|QueueFinish)\b",
}
# A whole statement that begins a line, and no control flow. It may wrap, but holds no block.
STATEMENT = re.compile(
    r"^[ \t]*(?!(?:if|else|for|while|do|return|case|default)\b)[A-Za-z_(][^;{}#]*;", re.MULTILINE
)
COMMENT_OR_DIRECTIVE = re.compile(r"//.*|/\*(?s:.*?)\*/|^[ \t]*#(?:.*\\\n)*.*", re.MULTILINE)


class Mutant(NamedTuple):
    kind: str
    path: str
    line: int
    deleted: str
    text: str


def blanked(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)


def mutants_of(path: str, text: str) -> Iterator[Mutant]:
    code = COMMENT_OR_DIRECTIVE.sub(lambda match: blanked(match[0]), text)
    for statement in STATEMENT.finditer(code):
        start, end = statement.span()
        # Deleting a declaration would break the code after it.
        if re.match(r"\s*[\w:]+[\s*&]+[\w\s]+[=(]", statement[0]):
            continue
        for kind, pattern in KINDS.items():
            if re.search(pattern, statement[0]):
                mutated = text[:start] + blanked(statement[0][:-1]) + text[end - 1 :]
                line = text.count("\n", 0, start) + 1
                yield Mutant(kind, path, line, " ".join(statement[0].split()), mutated)


def main() -> None:
    parser = option_parser(__doc__)
    parser.add_argument("root", type=Path, help="the top of the repository")
    parser.add_argument("paths", nargs="+", help="files or folders, relative to the root")
    parser.add_argument("--kinds", nargs="+", choices=list(KINDS), default=list(KINDS))
    parser.add_argument("--sample", type=int, metavar="N", help="at most N mutants of each kind")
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
    survivors = []
    with tempfile.TemporaryDirectory() as scratch:
        copy, cache = Path(scratch, "tree"), Path(scratch, "cache")
        shutil.copytree(options.root, copy, symlinks=True, ignore=shutil.ignore_patterns(".git"))
        subprocess.run(["git", "init", "--quiet", copy], check=True)
        is_clean: dict[str, bool] = {}
        for mutant in mutants:
            if tried[mutant.kind] == options.sample:
                continue
            command = [command_in(options.build), mutant.path]
            if mutant.path not in is_clean:
                is_clean[mutant.path] = run(command, copy, cache).status == 0
            # Writing to a link could change the original tree.
            if not is_clean[mutant.path] or (copy / mutant.path).is_symlink():
                continue
            tried[mutant.kind] += 1
            (copy / mutant.path).write_text(mutant.text, "latin-1")
            findings = run(command, copy, cache).findings
            shutil.copy(options.root / mutant.path, copy / mutant.path)
            if all(finding.check == "gpu-not-analysed" for finding in findings):
                survivors.append(mutant)

    print_header("Deleted", "Mutants", "Reported", "Survived")
    for kind in options.kinds:
        survived = sum(mutant.kind == kind for mutant in survivors)
        print_row(kind, tried[kind], tried[kind] - survived, survived)
    print()
    for mutant in sorted(survivors):
        print(f"{mutant.path}:{mutant.line}: {mutant.kind}: {mutant.deleted}")


if __name__ == "__main__":
    main()
