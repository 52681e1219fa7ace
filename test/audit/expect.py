"""Runs a test program under the audit, and holds its JUnit report against comments in its source.

A comment `expect: TEXT` says that the test around it fails with the line TEXT, in which `{next}`
stands for the place of the next line and `*` for anything. Each other test must pass.
"""

from __future__ import annotations

import argparse
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

TEST = re.compile(
    r'(?:TEST(?:_F)?\(\w+, |TEST_CASE\("|TEST_CASE_METHOD\(\w+, "|\s*def (?=test_))(\w+)'
)
EXPECTATION = re.compile(r"\s*(?://|#) expect: (.*)")
FINDING = re.compile(r"^(?:.*\[gpu-[a-z-]+\]|there is no check .*)$", re.MULTILINE)


def expected_in(source: Path) -> dict[str, list[str]]:
    """A pattern for each line that each test must fail with."""
    expected: dict[str, list[str]] = {}
    for number, line in enumerate(source.read_text().splitlines(), start=1):
        if test := TEST.match(line):
            patterns = expected[test[1]] = []
        elif expectation := EXPECTATION.match(line):
            text = expectation[1].replace("{next}", f"*{source.name}:{number + 1}")
            patterns.append(".*".join(map(re.escape, text.split("*"))))
    return expected


def reported_in(report: Path) -> dict[str, list[str]]:
    """For each test the audit's lines, or all that it said if it ended badly for another reason."""
    reported: dict[str, list[str]] = {}
    for case in ElementTree.parse(report).iter("testcase"):
        lines = reported.setdefault(case.attrib["name"].split("/")[0], [])
        for outcome in case:
            if outcome.tag in {"failure", "error", "skipped"}:
                text = outcome.text or outcome.tag
                lines += [line.strip() for line in FINDING.findall(text)] or [text]
    return reported


def differences(expected: dict[str, list[str]], reported: dict[str, list[str]]) -> list[str]:
    found = [f"{name} did not run" for name in expected.keys() - reported.keys()]
    for name, lines in reported.items():
        patterns = expected[name]
        found += [
            f"{name} lacks: {pattern}"
            for pattern in patterns
            if not any(re.fullmatch(pattern, line) for line in lines)
        ]
        found += [
            f"{name} has: {line}"
            for line in lines
            if not any(re.fullmatch(pattern, line) for pattern in patterns)
        ]
    return found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument("command", nargs=argparse.REMAINDER, help="{report} is the file to write")
    options = parser.parse_args()
    expected = expected_in(options.source)
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report.xml")
        command = [word.replace("{report}", str(report)) for word in options.command]
        status = subprocess.run(command, check=False).returncode
        found = differences(expected, reported_in(report))
    if status < 0 or (status != 0) != any(expected.values()):
        found.append(f"the program exited with {status}")
    failing = sum(map(bool, expected.values()))
    print(
        *found,
        f"{len(expected)} tests, {failing} meant to fail, {len(found)} differences",
        sep="\n",
    )
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
