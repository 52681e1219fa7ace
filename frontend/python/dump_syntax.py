"""Turns Python sources into syntax trees for gpu-tidy. It never imports or runs them.

Standard input holds each source as a line of numbers, and then its bytes. The numbers are its size,
and the first and last line of each definition to leave out. Standard output gets one line of JSON
for each: {"text", "tree", "comments", "newline", "recoded"}, or {"problem", "line", "column"}.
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

LARGEST_INTEGER = 2**62
TAGS = (ast.expr_context, ast.boolop, ast.operator, ast.unaryop, ast.cmpop)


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

    def describe(self, node: object) -> object:
        """Gives a node's kind under "_", its extent under "at" and "to", and its fields."""
        if isinstance(node, TAGS):
            return type(node).__name__
        fields = {"_": type(node).__name__, **vars(node)}
        if "end_lineno" in fields:
            fields["at"] = self.line_starts[fields.pop("lineno")] + fields.pop("col_offset")
            fields["to"] = self.line_starts[fields.pop("end_lineno")] + fields.pop("end_col_offset")
        if isinstance(node, ast.Constant) and not is_modelled(node.value):
            fields["_"] = "OtherConstant"
            del fields["value"]
        return fields

    def comments(self) -> list[dict[str, int]]:
        """Lists the comments, if one may be a marker, with the last line that each covers."""
        if "-ok" not in self.text:
            return []
        block_ends = {
            line: node.end_lineno or line
            for node in ast.walk(self.tree)
            if isinstance(node, (ast.With, ast.AsyncWith))
            for line in range(node.lineno, node.body[0].lineno)
        }
        found = []
        for token in tokenize.generate_tokens(io.StringIO(self.text).readline):
            if token.type == tokenize.COMMENT:
                line, column = token.start
                before = token.line[:column]
                alone = not before.strip()
                found.append(
                    {
                        "at": self.line_starts[line] + len(before.encode()),
                        "last": line if alone else block_ends.get(line, line),
                        "alone": int(alone),
                    }
                )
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
        return json.dumps(parts, default=source.describe, check_circular=False)
    except SyntaxError as error:
        problem, line, column = error.msg, error.lineno, error.offset
    except (ValueError, LookupError, RecursionError, MemoryError, tokenize.TokenError) as error:
        problem, line, column = str(error) or type(error).__name__, None, None
    return json.dumps({"problem": problem, "line": line or 1, "column": column or 1})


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
