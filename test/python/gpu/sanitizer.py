"""Holds gpu-stream-race against PyTorch's stream sanitizer, on generated two-stream programs.

write FOLDER          generate the programs
run FOLDER            on a GPU, with TORCH_CUDA_SANITIZER=1: print the sanitizer's verdicts
judge FOLDER VERDICTS compare those with the findings of $GPU_TIDY
"""

from __future__ import annotations

import argparse
import json
import os
import random
import re
import runpy
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import Any

Race = list[dict[str, Any]]

BLOCKING = ("_local_scalar_dense", "_to_copy", "equal", "lift_fresh", "nonzero")
MAKERS = [
    'torch.randn(8, 8, device="cuda")',
    'torch.zeros((8, 8), device=torch.device("cuda"))',
    'torch.full((8, 8), 2.0, device="cuda:0")',
    'torch.empty(8, 8, device="cuda")',
    'torch.tensor([[1.0] * 8] * 8, device="cuda")',
    "torch.rand(8, 8).cuda()",
    'torch.rand(8, 8).pin_memory().to("cuda", non_blocking=True)',
    "torch.ones_like({a})",
    "{a}.new_zeros(8, 8)",
    "{a} + {b}",
    "-{a} * 2",
    "{a} @ {b}",
    "{a}.clone()",
    "{a}.half().float()",
    "torch.relu({a})",
    "torch.nn.functional.softmax({a}, dim=0)",
    "torch.stack([{a}, {b}]).sum(0)",
    "torch.where({a} > 0, {a}, {b})",
    "{a}.view(8, 8)",
    "{a}.detach()",
    "double({a})",
]
USES = [
    "{a}.add_(1)",
    "{a} *= 2",
    "{a}.zero_()",
    "{a}.copy_({b} + 1)",
    "{a}[:4] = {b}[:4] * 2",
    "{a}[0].fill_(3)",
    "torch.mul({b}, 2, out={a})",
    "bump({a})",
    "{a}.sum().item()",
    "{a}.cpu()",
    "{a}.tolist()",
    "bool(({a} > 0).any())",
    "float({a}.max())",
    "torch.equal({a}, {b})",
    "{a}.nonzero()",
    "{a}.size(0)",
]
# Each goes where work moves from the stream `old` to `new`.
WAITS = [
    ["{new}.wait_stream({old})"],
    ["{new}.wait_event({old}.record_event())"],
    ["event = torch.cuda.Event()", "event.record({old})", "event.wait({new})"],
    ["{old}.record_event().synchronize()"],
    ["{old}.synchronize()"],
    ["torch.cuda.synchronize()"],
]
NO_WAITS = [
    [],
    ["{old}.wait_stream({new})"],
    ["{new}.synchronize()"],
    ["{new}.wait_event(early)"],
]
PRELUDE = """\
import torch


def double(x):
    return x + x


def bump(x):
    for _ in range(2):
        x.add_(1)


def test_it():
"""


def generate(rng: random.Random) -> str:
    first_is_default = rng.random() < 0.7
    lines = [
        f"first = torch.cuda.{'current_stream' if first_is_default else 'Stream'}()",
        "second = torch.cuda.Stream()",
        "early = first.record_event()",
    ]
    tensors: list[str] = []
    new, old = "first", "second"
    for block in range(rng.randint(2, 4)):
        if block:
            new, old = old, new
            between = rng.choice(WAITS if rng.random() < 0.55 else NO_WAITS)
            lines += [line.format(new=new, old=old) for line in between]
        body = []
        for _ in range(rng.randint(1, 4)):
            names = {key: rng.choice(tensors) for key in "ab"} if tensors else {}
            if tensors and rng.random() < 0.55:
                body.append(rng.choice(USES).format(**names))
                continue
            maker = rng.choice([each for each in MAKERS if tensors or "{a}" not in each])
            tensors.append(f"t{len(tensors)}")
            body.append(f"{tensors[-1]} = {maker.format(**names)}")
        if new == "first" and first_is_default:
            lines += body
        else:
            lines += [f"with torch.cuda.stream({new}):", *("    " + line for line in body)]
    lines.append("torch.cuda.synchronize()")
    return PRELUDE + "".join(f"    {line}\n" for line in lines)


def write(folder: Path, seed: int, count: int) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for index in range(count):
        (folder / f"test_{index:03}.py").write_text(generate(random.Random(f"{seed}/{index}")))


def describe(access: Any) -> dict[str, Any]:  # noqa: ANN401
    frame = next(each for each in access.stack_trace if each.name == "test_it")
    operator = str(access.operator).partition("(")[0].partition(".")[0].removeprefix("aten::")
    return {"line": frame.lineno, "operator": operator, "is_output": access.is_output}


def run(folder: Path) -> None:
    """Lists each program's races, as pairs of the earlier access and the later."""
    from torch.cuda._sanitizer import cuda_sanitizer

    if not cuda_sanitizer.enabled:
        sys.exit("set TORCH_CUDA_SANITIZER=1")
    handler = cuda_sanitizer.dispatch.event_handler
    check = handler._handle_kernel_launch
    errors = []
    # By itself, it would stop each program at its first race.
    handler._handle_kernel_launch = lambda *launch: errors.extend(check(*launch))
    verdicts = {}
    for path in sorted(folder.glob("test_*.py")):
        runpy.run_path(str(path))["test_it"]()
        verdicts[path.name] = [
            [describe(error.previous_access), describe(error.current_access)] for error in errors
        ]
        errors.clear()
    print(json.dumps(verdicts))


def why_harmless(race: Race, lines: list[str]) -> str:
    """The sanitizer goes by operators' signatures, and so sees some races where there is none."""
    if any(access["operator"] == "empty" for access in race):
        return "it takes torch.empty for a write"
    if any(a["operator"] in ("new_zeros", "ones_like") and not a["is_output"] for a in race):
        return "it takes a factory's example for a read"
    earlier = race[0]
    if earlier["operator"] in BLOCKING and "non_blocking" not in lines[earlier["line"] - 1]:
        return "" if ".half()" in lines[earlier["line"] - 1] else "the earlier operator had blocked"
    return ""


def judge(folder: Path, verdicts: dict[str, list[Race]]) -> bool:
    command = [os.environ.get("GPU_TIDY", "gpu-tidy"), "-j1", str(folder)]
    output = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    reported = set(re.findall(r"(test_\d+\.py):\d+:\d+: warning", output))
    tally: Counter[str] = Counter()
    for name, races in verdicts.items():
        lines = (folder / name).read_text().splitlines()
        excuses = [why_harmless(race, lines) for race in races]
        kind = "passed" if not races else f"flagged, as {excuses[0]}" if all(excuses) else "racy"
        tally[f"{kind}: {'reported' if name in reported else 'not reported'}"] += 1
        if (kind == "racy") != (name in reported):
            print(f"{name}: {kind}: {races}")
    for outcome, count in sorted(tally.items()):
        print(f"{count:4} {outcome}")
    return not tally["passed: reported"] and (
        tally["racy: reported"] >= 9 * tally["racy: not reported"]
    )


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("step", choices=["write", "run", "judge"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("verdicts", type=Path, nargs="?")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=200)
    options = parser.parse_args()
    if options.step == "write":
        write(options.folder, options.seed, options.count)
    elif options.step == "run":
        run(options.folder)
    elif options.verdicts:
        return int(not judge(options.folder, json.loads(options.verdicts.read_text())))
    else:
        parser.error("judge needs the verdicts")
    return 0


if __name__ == "__main__":
    sys.exit(main())
