"""Programs in which two contexts write, copy and read, with the right order or a near miss.

The generator does not know which it wrote: that is for execution and the lint to say. It avoids
only the races that no check reports. Each write has a word of its own, each copy a new target,
and a context reads its own memory only on the one stream that wrote it.
"""

from __future__ import annotations

from dataclasses import dataclass, field

from program import BUFFER_BYTES, POP, Context, Program, conditional, ok

LEGACY = "nullptr"


@dataclass(frozen=True)
class Stream:
    name: str
    side: int


@dataclass
class Buffer:
    name: str
    side: int
    words: list[int] = field(default_factory=list)
    writers: set[Stream] = field(default_factory=set)
    allocated_on: Stream | None = None


class Ordering:
    def __init__(self, program: Program, *, one_gpu: bool) -> None:
        self.program = program
        self.rng = program.rng
        self.two_devices = not one_gpu and program.chance(0.7)
        self.kernels = self.two_devices and program.chance(0.5)
        self.contexts: list[Context] = [
            program.context(0, primary=program.chance(0.8)),
            program.context(
                int(self.two_devices), primary=self.two_devices and program.chance(0.6)
            ),
        ]
        # Allocating and freeing may wait for the device, so they stay clear of the steps.
        self.prologue: list[list[str]] = [[], []]
        self.epilogue: list[list[str]] = [[], []]
        self.steps: list[str] = []
        self.current: int | None = None
        self.streams = [self.make_streams(side) for side in (0, 1)]
        self.targets: list[Buffer] = []
        if self.kernels:
            for side in (0, 1):
                peer = self.contexts[1 - side].name
                self.own(
                    side,
                    [ok(f"cuCtxEnablePeerAccess({peer}, 0)")],
                    f"cuCtxDisablePeerAccess({peer})",
                )

    def own(self, side: int, acquire: list[str], release: str) -> None:
        self.prologue[side] += acquire
        self.epilogue[side].insert(0, ok(release))

    def switch_to(self, side: int) -> str:
        return ok(f"cuCtxSetCurrent({self.contexts[side].name})")

    def step(self, side: int, *statements: str) -> None:
        if side != self.current:
            self.steps.append(self.switch_to(side))
            self.current = side
        self.steps += statements

    def make_streams(self, side: int) -> list[Stream]:
        names = [LEGACY, LEGACY, "CU_STREAM_PER_THREAD"]
        for flags in ("CU_STREAM_DEFAULT", "CU_STREAM_NON_BLOCKING"):
            name = self.program.declare("CUstream", "stream")
            self.own(side, [ok(f"cuStreamCreate(&{name}, {flags})")], f"cuStreamDestroy({name})")
            names += [name, name]
        return [Stream(name, side) for name in names]

    def any_stream(self, side: int | None = None) -> Stream:
        return self.rng.choice(self.streams[self.rng.randrange(2) if side is None else side])

    def make_buffer(self, side: int) -> Buffer:
        name = self.program.declare("CUdeviceptr", "buffer")
        self.own(side, [ok(f"cuMemAlloc(&{name}, {BUFFER_BYTES})")], f"cuMemFree({name})")
        return Buffer(name, side)

    def make_pool_buffer(self, stream: Stream) -> Buffer:
        side = stream.side
        pool, create = self.program.capped_pool(self.contexts[side].device)
        if self.two_devices:
            create.append(self.program.set_pool_access(pool, 1 - side, granted=True))
        self.own(side, create, f"cuMemPoolDestroy({pool})")
        name = self.program.declare("CUdeviceptr", "buffer")
        self.own(side, [], f"cuMemFree({name})")
        self.step(
            side, ok(f"cuMemAllocFromPoolAsync(&{name}, {BUFFER_BYTES}, {pool}, {stream.name})")
        )
        return Buffer(name, side, writers={stream}, allocated_on=stream)

    def launch(self, buffer: Buffer, stream: Stream) -> None:
        arguments, call = self.program.increment(buffer.name, stream.name)
        self.step(stream.side, arguments, ok(call))
        buffer.writers.add(stream)

    def write(self, buffer: Buffer, stream: Stream) -> None:
        word = len(buffer.words)
        address = f"{buffer.name} + {4 * word}" if word else buffer.name
        calls = [f"cuMemsetD32Async({address}, tag, 1, {stream.name})"]
        if stream.name == LEGACY:
            calls += [f"cuMemsetD32({address}, tag, 1)", f"cuMemcpyHtoD({address}, &tag, 4)"]
        self.step(stream.side, f"DELAY({stream.name}, long_delay);", ok(self.rng.choice(calls)))
        buffer.words.append(word)
        buffer.writers.add(stream)

    def record(self, stream: Stream) -> str:
        name = self.make_event(stream.side)
        self.step(stream.side, ok(f"cuEventRecord({name}, {stream.name})"))
        return name

    def make_event(self, side: int) -> str:
        name = self.program.declare("CUevent", "event")
        self.own(
            side,
            [ok(f"cuEventCreate(&{name}, CU_EVENT_DISABLE_TIMING)")],
            f"cuEventDestroy({name})",
        )
        return name

    def sync(self, side: int, call: str) -> None:
        """A call that adds order, now and then on some paths only."""
        flag = self.program.take_flag(0.12)
        self.step(side, *(conditional(flag, [ok(call)]) if flag else [ok(call)]))

    def wait(self, stream: Stream, event: str) -> None:
        self.sync(stream.side, f"cuStreamWaitEvent({stream.name}, {event}, 0)")

    def try_to_order(self, writer: Stream, reader: Stream, early_event: str | None) -> None:
        """Orders `reader` after `writer`, or makes one of the usual mistakes."""
        first = writer if self.program.chance(0.8) else self.any_stream()
        second = reader if self.program.chance(0.85) else self.any_stream()
        way = self.rng.choice(["none", "context", "stream", "event", "wait", "wait", "chain"])
        if way == "context":
            self.sync(first.side, "cuCtxSynchronize()")
        elif way == "stream":
            self.sync(first.side, f"cuStreamSynchronize({first.name})")
        elif way != "none":
            event = early_event or self.record(first)
            if way == "chain":
                middle = self.any_stream()
                self.wait(middle, event)
                event = self.record(middle)
            if way == "event":
                self.sync(self.rng.randrange(2), f"cuEventSynchronize({event})")
            else:
                self.wait(second, event)

    def pick_reader(self, source: Buffer) -> Stream:
        if len(source.writers) == 1 and self.program.chance(0.15):
            return next(iter(source.writers))
        return self.any_stream(1 - source.side)

    def copy(self, source: Buffer, reader: Stream) -> Buffer:
        target = self.make_buffer(1 - source.side)
        target.words = list(source.words)
        target.writers = {reader}
        plain = f"{target.name}, {source.name}, {BUFFER_BYTES}"
        ends = [f"{end.name}, {self.contexts[end.side].name}" for end in (target, source)]
        peer = f"{ends[0]}, {ends[1]}, {BUFFER_BYTES}"
        forms = [("cuMemcpy", plain), ("cuMemcpyDtoD", plain), ("cuMemcpyPeer", peer)]
        function, arguments = self.rng.choice(forms)
        if reader.name != LEGACY or self.program.chance(0.4):
            function, arguments = f"{function}Async", f"{arguments}, {reader.name}"
        if self.program.chance(0.3):
            self.step(reader.side, f"DELAY({reader.name}, short_delay);")
        self.step(reader.side, ok(f"{function}({arguments})"))
        self.targets.append(target)
        return target

    def read_on_host(self, source: Buffer, reader: Stream) -> None:
        host = self.program.declare("std::uint32_t*", "host")
        allocate = f"cuMemAllocHost(reinterpret_cast<void**>(&{host}), {BUFFER_BYTES})"
        self.own(reader.side, [ok(allocate)], f"cuMemFreeHost({host})")
        arguments = f"{host}, {source.name}, {BUFFER_BYTES}"
        if reader.name == LEGACY and self.program.chance(0.5):
            self.step(reader.side, ok(f"cuMemcpyDtoH({arguments})"))
        else:
            call = f"cuMemcpyDtoHAsync({arguments}, {reader.name})"
            self.step(reader.side, f"DELAY({reader.name}, short_delay);", ok(call))
            waiter = self.any_stream()
            self.try_to_order(reader, waiter, None)
            if self.program.chance(0.6):
                self.sync(waiter.side, f"cuStreamSynchronize({waiter.name})")
        self.steps += [f"observe({host}[{word}]);" for word in source.words]

    def episode(self) -> None:
        """A write, then a read of it from the other side, and perhaps a read of that copy."""
        writer = self.any_stream()
        pooled = self.program.chance(0.2)
        source = self.make_pool_buffer(writer) if pooled else self.make_buffer(writer.side)
        if self.program.chance(0.2):
            self.write(source, source.allocated_on or self.any_stream(writer.side))
        early_event = None
        if self.program.chance(0.1):
            early_event = (
                self.record(writer) if self.program.chance(0.7) else self.make_event(writer.side)
            )
        if self.kernels and self.program.chance(0.5):
            self.launch(source, writer)
            source.words.append(len(source.words))
        else:
            self.write(source, writer)

        while True:
            reader = self.pick_reader(source)
            for _ in range(self.rng.choice([1, 1, 2])):
                self.try_to_order(writer, reader, early_event)
            if self.program.chance(0.3):
                self.read_on_host(source, reader)
                return
            if self.kernels and self.program.chance(0.4):
                self.launch(source, reader)
                return
            source, writer, early_event = self.copy(source, reader), reader, None
            if self.program.chance(0.7):
                return

    def check_targets(self) -> None:
        for side in (0, 1):
            self.step(side, ok("cuCtxSynchronize()"))
        for target in self.targets:
            result = self.program.fresh_name("result")
            self.program.variables.append(f"std::uint32_t {result}[{BUFFER_BYTES // 4}]{{}};")
            self.step(target.side, ok(f"cuMemcpyDtoH({result}, {target.name}, {BUFFER_BYTES})"))
            self.steps += [f"observe({result}[{word}]);" for word in target.words]

    def finish(self) -> None:
        self.check_targets()
        first, second = self.contexts
        before = [*first.acquire, *second.acquire, ok(f"cuCtxPushCurrent({first.name})")]
        before += [*self.prologue[0], self.switch_to(1), *self.prologue[1]]
        after = [self.switch_to(1), *self.epilogue[1], self.switch_to(0), *self.epilogue[0]]
        after += [POP, *second.release, *first.release]
        if self.program.chance(0.3):
            self.program.set_up, self.program.tear_down = before, after
            self.program.body = self.steps
        else:
            self.program.body = before + self.steps + after


def generate(program: Program, *, one_gpu: bool) -> None:
    """With `one_gpu`, both contexts are on device 0 and no kernel touches a buffer."""
    ordering = Ordering(program, one_gpu=one_gpu)
    for _ in range(program.rng.choice([1, 1, 1, 2])):
        ordering.episode()
    ordering.finish()
