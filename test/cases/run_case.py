"""Lints one file of test_inputs/ in every way that there is, and compares with its comments.

    // expect: gpu-a, gpu-b    These findings are on this line.
    // expect-strict: gpu-a    This one is, under Strict only.
    // checks: gpu-a,-gpu-b    Turns checks on or off for the file.

The headers that a file includes from its own folder may hold expectations too.
"""

from __future__ import annotations

import argparse
import re
import shutil
import sys
import tempfile
from pathlib import Path

from linting import HIP_FLAGS, Finding, Result, expected_in, run, stock_clang_tidy

INPUTS = Path(__file__).resolve().parents[2] / "test_inputs"
LIBRARY_HEADERS = INPUTS.parent / ".deps" / "headers"
STRICT_CONFIG = "--config={InheritParentConfig: true, CheckOptions: {gpu-*.Strict: true}}"


def flags_for(source: Path, cuda: Path) -> list[str]:
    hip_host = "-D__HIP_PLATFORM_AMD__"
    device = ["-x", "cuda", "--cuda-host-only", "-nogpulib", f"--cuda-path={cuda.parent}"]
    language = {
        ".c": ["-std=c11", hip_host],
        ".cu": [*device, "-Wno-unknown-cuda-version", "-std=c++20"],
        ".hip": HIP_FLAGS,
    }.get(source.suffix, ["-std=c++20", hip_host])
    folders = [cuda, INPUTS / "third_party"]
    if source.parent.name == "models":
        # RMM comes with the CCCL that it needs.
        folders = [LIBRARY_HEADERS / "rapids", LIBRARY_HEADERS, cuda]
    return [*language, "-w", *(f"-isystem{folder}" for folder in folders)]


def expectations(source: Path, strict: bool) -> set[Finding]:
    text = source.read_text()
    found = set(expected_in(str(source.relative_to(INPUTS.parent)), text, strict))
    for name in re.findall(r'^#include "(.+)"', text, re.MULTILINE):
        if (source.parent / name).is_file():
            found |= expectations(source.parent / name, strict)
    return found


def complaints(result: Result, expected: set[Finding], status: int) -> list[str]:
    found = set(result.findings)
    problems = [
        f"{finding.path}:{finding.line}: {verdict} {finding.check}"
        for verdict, wrong in (("missed", expected - found), ("false alarm:", found - expected))
        for finding in sorted(wrong)
    ]
    if not problems and result.status != status:
        problems.append(f"exit status {result.status}:\n{result.out}{result.err}")
    return problems + re.findall(r"^.*\berror: .*$", result.out + result.err, re.MULTILINE)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument("--command", type=Path, required=True)
    parser.add_argument("--plugin", type=Path, required=True)
    parser.add_argument("--cuda-include", type=Path, required=True)
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--only", default="", help="the ways whose name holds this text")
    options = parser.parse_args()
    source = options.source.resolve()
    text = source.read_text()

    checks = ",".join(["-*,gpu-*", *re.findall(r"^// checks: (\S+)", text, re.MULTILINE)])
    common = [f"--checks={checks}", str(source.relative_to(INPUTS.parent))]
    command = [str(options.command.resolve()), *common]
    flags = ["--", *flags_for(source, options.cuda_include)]
    # Each way's arguments, and those that make it strict.
    ways = {
        "stand-ins": (command, "--strict"),
        "no shortcuts": ([*command, "--no-shortcuts", "--no-cache"], "--strict"),
    }
    if "unbuilt" not in source.relative_to(INPUTS).parts:
        ways["flags"] = ([*command, *flags], "--strict")
        ways["plugin"] = (
            [*stock_clang_tidy(options.plugin.resolve()), *common, *flags],
            STRICT_CONFIG,
        )

    problems: dict[str, list[str]] = {}
    with tempfile.TemporaryDirectory() as scratch:
        # In a copy, neither this project's compile database nor its headers can be found.
        root = Path(scratch).resolve()
        shutil.copytree(source.parent, root / source.parent.relative_to(INPUTS.parent))
        shutil.copy(INPUTS / ".clang-tidy", root / INPUTS.name)
        for strict in sorted({False, "expect-strict:" in text}):
            expected = expectations(source, strict)
            for way, ((program, *arguments), be_strict) in ways.items():
                if options.only not in way:
                    continue
                result = run([program, *[be_strict] * strict, *arguments], root, options.cache)
                status = int(bool(expected) and way != "plugin")
                for problem in complaints(result, expected, status):
                    problems.setdefault(problem, []).append(way + " (strict)" * strict)
    for problem, where in problems.items():
        print(f"{problem} [{', '.join(where)}]")
    return int(bool(problems))


if __name__ == "__main__":
    sys.exit(main())
