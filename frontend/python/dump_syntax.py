"""Turns Python sources into syntax trees for gpu-tidy. It never imports or runs them.

Standard input holds each source as a line of numbers, and then its bytes. The numbers are its size,
and the first and last line of each definition to leave out. Standard output gets one line of JSON
for each: a "File" with the fields text, tree, comments, newline and recoded, or a "Problem" with
problem, line and column. These and the tree's nodes are arrays, as LLVM gives an object 4 KB: the
start, the end, the kind, and then each field's name and value.
All positions are byte offsets into "text", which is the source as UTF-8 with plain line ends.
"""

from __future__ import annotations

import ast
import gc
import io
import itertools
import json
import sys
import tokenize
import warnings
from collections.abc import Mapping

LARGEST_INTEGER = 2**62
TAGS = (ast.expr_context, ast.boolop, ast.operator, ast.unaryop, ast.cmpop)


def node(kind: str, fields: Mapping[str, object], start: int = 0, end: int = 0) -> list[object]:
    return [start, end, kind, *itertools.chain.from_iterable(fields.items())]


class Source:
    """One file, decoded as the interpreter would decode it."""

    def __init__(self, data: bytes, unwanted: list[int]) -> None:
        encoding, _ = tokenize.detect_encoding(io.BytesIO(data).readline)
        self.text = io.TextIOWrapper(io.BytesIO(data), encoding).read()
        self.newline = "\r\n" if b"\r\n" in data else "\r" if b"\r" in data else "\n"
        self.is_recoded = not encoding.startswith("utf-8") and not data.isascii()
        try:
            self.tree = ast.parse(without(self.text, unwanted))
        except SyntaxError:
            self.tree = ast.parse(self.text)
        lengths = (len(line) + 1 for line in self.text.encode().split(b"\n"))
        self.line_starts = [0, 0, *itertools.accumulate(lengths)]

    def describe(self, part: object) -> object:
        kind = type(part).__name__
        if isinstance(part, TAGS):
            return kind
        fields = vars(part).copy()
        if "end_lineno" not in fields:
            return node(kind, fields)
        start = self.line_starts[fields.pop("lineno")] + fields.pop("col_offset")
        end = self.line_starts[fields.pop("end_lineno")] + fields.pop("end_col_offset")
        if isinstance(part, ast.Constant) and not is_modelled(part.value):
            return node("OtherConstant", {}, start, end)
        return node(kind, fields, start, end)

    def comments(self) -> list[object]:
        """Lists the comments, if one may be a marker, with the last line that each covers."""
        if "-ok" not in self.text:
            return []
        block_ends = {
            line: block.end_lineno or line
            for block in ast.walk(self.tree)
            if isinstance(block, (ast.With, ast.AsyncWith))
            for line in range(block.lineno, block.body[0].lineno)
        }
        found: list[object] = []
        for token in tokenize.generate_tokens(io.StringIO(self.text).readline):
            if token.type == tokenize.COMMENT:
                line, column = token.start
                before = token.line[:column]
                alone = not before.strip()
                last = line if alone else block_ends.get(line, line)
                start = self.line_starts[line] + len(before.encode())
                found.append(node("Comment", {"last": last, "alone": int(alone)}, start))
        return found


def without(text: str, bounds: list[int]) -> str:
    """Puts `pass` for the lines between each pair of bounds, and moves no other line."""
    lines = text.split("\n")
    for first, last in zip(bounds[::2], bounds[1::2]):
        indent = lines[first - 1].removesuffix(lines[first - 1].lstrip())
        lines[first - 1 : last] = [indent + "pass", *[""] * (last - first)]
    return "\n".join(lines)


def is_modelled(value: object) -> bool:
    if isinstance(value, int):
        return value <= LARGEST_INTEGER
    return value is None or isinstance(value, str)


def dump(data: bytes, unwanted: list[int]) -> str:
    try:
        source = Source(data, unwanted)
        parts = {
            "text": source.text,
            "tree": source.tree,
            "comments": source.comments(),
            "newline": source.newline,
            "recoded": int(source.is_recoded),
        }
        return json.dumps(node("File", parts), default=source.describe, check_circular=False)
    except SyntaxError as error:
        problem, line, column = error.msg, error.lineno, error.offset
    except (ValueError, LookupError, RecursionError, MemoryError, tokenize.TokenError) as error:
        problem, line, column = str(error) or type(error).__name__, None, None
    return json.dumps(
        node("Problem", {"problem": problem, "line": line or 1, "column": column or 1})
    )


def main() -> None:
    warnings.simplefilter("ignore")
    # A chain of elif branches or of operators nests as deeply as it is long.
    sys.setrecursionlimit(10_000)
    # Syntax trees have no cycles, so the collector would only cost time.
    gc.disable()
    while header := sys.stdin.buffer.readline():
        size, *unwanted = map(int, header.split())
        print(dump(sys.stdin.buffer.read(size), unwanted))


if __name__ == "__main__":
    main()
