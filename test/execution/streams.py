"""Programs in which two streams of one context, or a stream and the host, use the same memory."""

from __future__ import annotations

from ordering import Buffer, Ordering, Stream
from program import BUFFER_BYTES, Program, ok


class Streams(Ordering):
    """Each episode leaves `tag` in a target, if its two steps run in the order written."""

    def any_stream(self, side: int | None = None) -> Stream:
        return super().any_stream(0 if side is None else side)

    def fill(self, buffer: Buffer, value: str, stream: Stream, word: int = 0) -> None:
        address = f"{buffer.name} + {4 * word}" if word else buffer.name
        self.step(0, ok(f"cuMemsetD32Async({address}, {value}, 1, {stream.name})"))

    def target(self, words: list[int]) -> Buffer:
        self.targets.append(self.make_buffer(0))
        self.targets[-1].words = words
        return self.targets[-1]

    def fetch(self, source: str, stream: Stream) -> None:
        target = self.target([0]).name
        self.step(0, ok(f"cuMemcpyAsync({target}, {source}, {BUFFER_BYTES}, {stream.name})"))

    def hold_back(self, stream: Stream) -> None:
        self.step(0, f"DELAY({stream.name}, long_delay);")

    def ready(self, buffer: Buffer, stream: Stream) -> Buffer:
        self.fill(buffer, "tag", stream)
        self.step(0, ok("cuCtxSynchronize()"))
        return buffer

    def read_after_write(self, first: Stream, second: Stream) -> None:
        buffer = self.make_buffer(0)
        self.hold_back(first)
        self.fill(buffer, "tag", first)
        self.try_to_order(first, second, None)
        self.fetch(buffer.name, second)

    def write_after_read(self, first: Stream, second: Stream) -> None:
        buffer = self.ready(self.make_buffer(0), first)
        self.hold_back(first)
        self.fetch(buffer.name, first)
        self.try_to_order(first, second, None)
        self.fill(buffer, "0", second)

    def write_after_write(self, first: Stream, second: Stream) -> None:
        """Now and then the two have a word each, and need no order."""
        word = self.rng.choice([0, 0, 1])
        buffer = self.target([word])
        self.hold_back(first)
        self.fill(buffer, "0", first)
        self.try_to_order(first, second, None)
        self.fill(buffer, "tag", second, word)

    def free_after_read(self, first: Stream, second: Stream) -> None:
        block, reused = (Buffer(self.program.declare("CUdeviceptr", "block"), 0) for _ in range(2))
        self.step(0, ok(f"cuMemAllocAsync(&{block.name}, {BUFFER_BYTES}, {second.name})"))
        self.ready(block, second)
        self.hold_back(first)
        self.fetch(block.name, first)
        self.try_to_order(first, second, None)
        self.step(0, ok(f"cuMemFreeAsync({block.name}, {second.name})"))
        self.step(0, ok(f"cuMemAllocAsync(&{reused.name}, {BUFFER_BYTES}, {second.name})"))
        self.fill(reused, "0", second)
        self.step(0, ok(f"cuMemFreeAsync({reused.name}, {second.name})"))

    def host_write_after_read(self, first: Stream, second: Stream) -> None:
        host = self.program.declare("std::uint32_t*", "host")
        allocate = f"cuMemAllocHost(reinterpret_cast<void**>(&{host}), {BUFFER_BYTES})"
        self.own(0, [ok(allocate), f"{host}[0] = tag;"], f"cuMemFreeHost({host})")
        self.hold_back(first)
        self.fetch(f"reinterpret_cast<CUdeviceptr>({host})", first)
        self.try_to_order(first, second, None)
        self.sync(0, f"cuStreamSynchronize({second.name})")
        self.steps.append(f"{host}[0] = 0;")

    def episode(self) -> None:
        kinds = [self.read_after_write, self.write_after_read, self.write_after_write]
        kinds += [self.free_after_read, self.host_write_after_read]
        self.rng.choice(kinds)(self.any_stream(), self.any_stream())


def generate(program: Program) -> None:
    streams = Streams(program, one_gpu=True)
    for _ in range(program.rng.choice([1, 1, 2])):
        streams.episode()
    streams.finish()
