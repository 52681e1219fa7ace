"""Programs that acquire resources and release them, or forget to on some way out."""

from __future__ import annotations

from dataclasses import dataclass

from program import BUFFER_BYTES, POP, Context, Program, conditional, indent, inside, ok


@dataclass(frozen=True)
class Resource:
    acquire: list[str]
    release: list[str]


class Resources:
    """Makes resources, each of which may depend on those made before it."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.rng = program.rng
        self.made: list[Resource] = []
        self.contexts: list[Context] = []
        self.links: set[tuple[int, int]] = set()
        self.granted_devices: set[int] = set()

    def add(self, acquire: list[str], release: str) -> None:
        self.made.append(Resource(acquire, [ok(release)]))

    def context_on(self, device: int) -> Context:
        for context in self.contexts:
            if context.device == device:
                return context
        context = self.program.context(device, primary=self.program.chance(0.5))
        self.contexts.append(context)
        self.made.append(Resource(context.acquire, context.release))
        return context

    def current_context(self) -> None:
        name = self.program.declare("CUcontext", "context")
        self.add([ok(f"CREATE_CONTEXT(&{name}, {self.rng.randrange(2)})")], f"cuCtxDestroy({name})")

    def push(self) -> None:
        context = self.context_on(self.rng.randrange(2))
        self.made.append(Resource([ok(f"cuCtxPushCurrent({context.name})")], [POP]))

    def handle(self) -> None:
        kind, stem, acquire, release = self.rng.choice(
            [
                ("CUstream", "stream", "cuStreamCreate(&{}, 0)", "cuStreamDestroy"),
                ("CUevent", "event", "cuEventCreate(&{}, 0)", "cuEventDestroy"),
                ("CUdeviceptr", "buffer", f"cuMemAlloc(&{{}}, {BUFFER_BYTES})", "cuMemFree"),
            ]
        )
        name = self.program.declare(kind, stem)
        self.add([ok(acquire.format(name))], f"{release}({name})")

    def ipc_handle(self) -> None:
        name = self.program.declare("CUdeviceptr", "imported")
        acquire = f"cuIpcOpenMemHandle(&{name}, foreign_buffer, CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS)"
        self.add([ok(acquire)], f"cuIpcCloseMemHandle({name})")

    def cap(self, props: str) -> list[str]:
        capped = f"{props}.maxSize = 1 << 20;"
        zeroed = f"{props}.maxSize = 0;"
        if flag := self.program.take_flag(0.2):
            first, second = self.rng.choice([(zeroed, capped), (capped, zeroed), (capped, capped)])
            return [first, *conditional(flag, [second])]
        return self.rng.choice([[], [capped, zeroed], [zeroed, capped], *[[capped]] * 4])

    def pool(self) -> None:
        props, lines = self.program.pool_properties(self.rng.randrange(2))
        lines += self.cap(props)
        if self.program.chance(0.3):
            original, props = props, self.program.fresh_name("copy")
            lines.append(f"CUmemPoolProps {props} = {original};")
            if self.program.chance(0.4):
                lines.append(f"{self.rng.choice([original, props])}.maxSize = 2 << 20;")
        name = self.program.declare("CUmemoryPool", "pool")
        self.add([*lines, ok(f"cuMemPoolCreate(&{name}, &{props})")], f"cuMemPoolDestroy({name})")

    def peer_link(self) -> None:
        device = self.rng.randrange(2)
        if (device, 1 - device) in self.links:
            return
        self.links.add((device, 1 - device))
        accessor, owner = self.context_on(device).name, self.context_on(1 - device).name
        enable = inside(accessor, ok(f"cuCtxEnablePeerAccess({owner}, 0)"))
        self.made.append(Resource(enable, inside(accessor, ok(f"cuCtxDisablePeerAccess({owner})"))))

    def default_pool_grant(self) -> None:
        device = self.rng.randrange(2)
        if device in self.granted_devices:
            return
        self.granted_devices.add(device)
        pool = self.program.declare("CUmemoryPool", "pool")
        grant = self.program.set_pool_access(pool, 1 - device, granted=True)
        revoke = self.program.set_pool_access(pool, 1 - device, granted=False)
        self.made.append(
            Resource([ok(f"cuDeviceGetDefaultMemPool(&{pool}, {device})"), grant], [revoke])
        )

    def make_some(self) -> list[Resource]:
        makers = [self.current_context, self.push, self.handle, self.ipc_handle, self.pool]
        makers += [self.pool, self.handle, self.peer_link, self.default_pool_grant]
        for _ in range(self.rng.randint(1, 4)):
            self.rng.choice(makers)()
        return self.made


def release(program: Program, resource: Resource) -> list[str]:
    """The release of a resource, now and then forgotten or made only on some paths."""
    if program.chance(0.12):
        return []
    if flag := program.take_flag(0.1):
        lines = conditional(flag, resource.release)
        if program.chance(0.5):
            lines += conditional(f"!{flag}", resource.release)
        return lines
    if program.chance(0.15):
        helper = program.fresh_name("release")
        return [f"auto const {helper} = [&] {{", *indent(resource.release), "};", f"{helper}();"]
    return resource.release


def early_exit(program: Program, held: list[Resource]) -> list[str]:
    """Sometimes a skip or a return, which may release what is held first."""
    flag = program.take_flag(0.2)
    if not flag:
        return []
    cleanup = held[::-1] if program.chance(0.6) else []
    lines = [line for resource in cleanup for line in release(program, resource)]
    return conditional(flag, [*lines, program.rng.choice(["GTEST_SKIP();", "return;"])])


def generate(program: Program) -> None:
    """The outermost resources go to a fixture, the next to guards, and the rest stay bare."""
    resources = Resources(program).make_some()
    in_fixture = program.rng.randint(1, len(resources)) if program.chance(0.3) else 0
    guarded = program.rng.randint(in_fixture, len(resources)) if program.chance(0.4) else in_fixture

    for resource in resources[:in_fixture]:
        program.set_up += resource.acquire
        program.tear_down[:0] = release(program, resource)
    for resource in resources[in_fixture:guarded]:
        guard = f"at_scope_exit const {program.fresh_name('guard')}{{[&] {{"
        program.body += [*resource.acquire, guard, *indent(resource.release), "}};"]
        program.body += early_exit(program, [])

    held: list[Resource] = []
    for resource in resources[guarded:]:
        held.append(resource)
        program.body += resource.acquire + early_exit(program, held)
    for resource in reversed(held):
        program.body += release(program, resource)
