"""Programs that change process-wide state or queue work, and may not see to it before they end."""

from __future__ import annotations

from program import Program, conditional, ok

Change = tuple[list[str], list[str]]


def stream(program: Program) -> str:
    name = program.declare("CUstream", "stream")
    program.body.append(ok(f"cuStreamCreate(&{name}, CU_STREAM_NON_BLOCKING)"))
    return name


def capture(program: Program) -> Change:
    graph = program.declare("CUgraph", "graph")
    on = "CU_STREAM_PER_THREAD"
    begin = ok(f"cuStreamBeginCapture({on}, CU_STREAM_CAPTURE_MODE_RELAXED)")
    return [begin], [ok(f"cuStreamEndCapture({on}, &{graph})"), ok(f"cuGraphDestroy({graph})")]


def registration(program: Program) -> Change:
    word = program.declare("std::uint32_t", "word")
    return [ok(f"cuMemHostRegister(&{word}, 4, 0)")], [ok(f"cuMemHostUnregister(&{word})")]


def threshold(program: Program) -> Change:
    pool = program.declare("CUmemoryPool", "pool")
    saved, raised = (program.declare("cuuint64_t", "bytes", value) for value in ("0", "4096"))
    attribute = f"{pool}, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD"
    change = [ok(f"cuDeviceGetDefaultMemPool(&{pool}, 0)")]
    if program.chance(0.5):
        change.append(ok(f"cuMemPoolGetAttribute({attribute}, &{saved})"))
    change.append(ok(f"cuMemPoolSetAttribute({attribute}, &{raised})"))
    back = saved if program.chance(0.85) else raised
    return change, [ok(f"cuMemPoolSetAttribute({attribute}, &{back})")]


def queued_work(program: Program) -> Change:
    own, other = stream(program), stream(program)
    program.tear_down += [ok(f"cuStreamDestroy({name})") for name in (own, other)]
    waits = [f"cuStreamSynchronize({name})" for name in (own, own, other, "nullptr")]
    wait = program.rng.choice([*waits, "cuCtxSynchronize()"])
    return [ok(f"cuMemsetD32Async(suite_buffer, tag, 1, {own})")], [ok(wait)]


def generate(program: Program) -> None:
    change, undo = program.rng.choice([capture, registration, threshold, queued_work])(program)
    flag = program.take_flag(0.4)
    program.body += change
    if program.chance(0.85):
        program.body += conditional(flag, undo) if flag else undo
    program.body += program.tear_down
