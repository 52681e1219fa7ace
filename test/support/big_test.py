"""Writes one long GoogleTest test, whose paths are far too many to follow one by one."""

from __future__ import annotations


def big_test(scale: int = 1, leaking_pair: int | None = None) -> str:
    """Per unit of scale: 200 expectations, 30 independent branches, and ten flagged contexts.

    The context `leaking_pair` is destroyed under its neighbour's flag, and marked as expected.
    """
    pairs = 10 * scale
    lines = [
        "#include <cuda.h>",
        "#include <gtest/gtest.h>",
        "bool wanted(int pair);",
        "int measure(int step);",
        "TEST(Big, Test) {",
        "  CUdeviceptr data = 0;",
        "  cuMemAlloc(&data, 64);",
    ]
    for pair in range(pairs):
        mark = "  // expect: gpu-leaked-context" if pair == leaking_pair else ""
        lines += [
            f"  const bool own{pair} = wanted({pair});",
            f"  CUcontext context{pair};",
            f"  if (own{pair}) cuCtxCreate(&context{pair}, nullptr, 0, 0);{mark}",
        ]
    branches = 30 * scale
    steps = 200 * scale
    for step in range(steps):
        lines.append(f"  EXPECT_EQ(measure({step}), {step});")
        if (step + 1) * branches // steps > step * branches // steps:
            lines.append(f"  if (measure({-step}) > 0) cuMemsetD8(data, {step % 256}, 64);")
    for pair in range(pairs):
        flag = (pair + 1) % pairs if pair == leaking_pair else pair
        lines.append(f"  if (own{flag}) cuCtxDestroy(context{pair});")
    return "\n".join([*lines, "  cuMemFree(data);", "}", ""])
