"""The text of one generated test, and the pieces that all kinds of program share."""

from __future__ import annotations

import random
from collections import Counter
from dataclasses import dataclass, field

BUFFER_BYTES = 64
FLAG_COUNT = 3
MARKER = "// program "


def ok(call: str) -> str:
    """A statement that makes a driver call which must succeed."""
    return f"OK({call});"


POP = ok("cuCtxPopCurrent(&popped)")


def inside(context: str, statement: str) -> list[str]:
    """Statements that run one with `context` current."""
    return [ok(f"cuCtxPushCurrent({context})"), statement, POP]


def conditional(flag: str, statements: list[str]) -> list[str]:
    return [f"if ({flag}) {{", *indent(statements), "}"]


def indent(lines: list[str]) -> list[str]:
    return [f"  {line}" for line in lines]


@dataclass(frozen=True)
class Context:
    name: str
    device: int
    acquire: list[str]
    release: list[str]


@dataclass
class Program:
    """A test under construction. With `set_up` lines it gets a fixture."""

    name: str
    rng: random.Random
    variables: list[str] = field(default_factory=lambda: ["CUcontext popped{};"])
    set_up: list[str] = field(default_factory=list)
    body: list[str] = field(default_factory=list)
    tear_down: list[str] = field(default_factory=list)
    _names: Counter[str] = field(default_factory=Counter)

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def fresh_name(self, stem: str) -> str:
        self._names[stem] += 1
        return f"{stem}{self._names[stem] - 1}"

    def declare(self, kind: str, stem: str, initialiser: str = "") -> str:
        name = self.fresh_name(stem)
        self.variables.append(f"{kind} {name}{{{initialiser}}};")
        return name

    def take_flag(self, probability: float) -> str | None:
        """Sometimes an unknown condition that is independent of those taken before."""
        if self._names["flag"] < FLAG_COUNT and self.chance(probability):
            return self.fresh_name("flag")
        return None

    def context(self, device: int, *, primary: bool) -> Context:
        """A context whose acquisition leaves the current one as it is."""
        name = self.declare("CUcontext", "context")
        if primary:
            acquire = [ok(f"cuDevicePrimaryCtxRetain(&{name}, {device})")]
            return Context(name, device, acquire, [ok(f"cuDevicePrimaryCtxRelease({device})")])
        acquire = [ok(f"CREATE_CONTEXT(&{name}, {device})"), POP]
        return Context(name, device, acquire, [ok(f"cuCtxDestroy({name})")])

    def pool_properties(self, device: int) -> tuple[str, list[str]]:
        """The name of new pool properties, and the statements that fill in all but the cap."""
        name = self.declare("CUmemPoolProps", "props")
        return name, [
            f"{name}.allocType = CU_MEM_ALLOCATION_TYPE_PINNED;",
            f"{name}.location.type = CU_MEM_LOCATION_TYPE_DEVICE;",
            f"{name}.location.id = {device};",
        ]

    def capped_pool(self, device: int) -> tuple[str, list[str]]:
        """The name of a new pool, and the statements that create it."""
        props, lines = self.pool_properties(device)
        name = self.declare("CUmemoryPool", "pool")
        create = ok(f"cuMemPoolCreate(&{name}, &{props})")
        return name, [*lines, f"{props}.maxSize = 1 << 20;", create]

    def set_pool_access(self, pool: str, device: int, *, granted: bool) -> str:
        flags = "CU_MEM_ACCESS_FLAGS_PROT_" + ("READWRITE" if granted else "NONE")
        location = f"{{CU_MEM_LOCATION_TYPE_DEVICE, {device}}}"
        access = self.declare("CUmemAccessDesc", "access", f"{location}, {flags}")
        return ok(f"cuMemPoolSetAccess({pool}, &{access}, 1)")

    def increment(self, buffer: str, stream: str) -> tuple[str, str]:
        """The declaration of a kernel's arguments, and the call that launches it on `buffer`."""
        size = self.declare("std::uint64_t", "size", str(BUFFER_BYTES))
        name = self.fresh_name("arguments")
        return (
            f"void* {name}[] = {{&{buffer}, &{size}}};",
            f"cuLaunchKernel(increment_kernel, 1, 1, 1, 64, 1, 1, 0, {stream}, {name}, nullptr)",
        )

    def text(self) -> str:
        if self.set_up:
            fixture = f"fixture_{self.name}"
            members = [
                *("void SetUp() override {", *indent(self.set_up), "}"),
                *("void TearDown() override {", *indent(self.tear_down), "}"),
                *self.variables,
            ]
            head = [f"struct {fixture} : ::testing::Test {{", *indent(members), "};"]
            head.append(f"TEST_F({fixture}, {self.name}) {{")
        else:
            head = [f"TEST(generated, {self.name}) {{", *indent(self.variables)]
        return "\n".join([MARKER + self.name, *head, *indent(self.body), "}", ""])
