"""Programs in which one device uses another's memory, with or without the access that it needs."""

from __future__ import annotations

from program import BUFFER_BYTES, POP, Program, conditional, inside, ok


def permit(program: Program, give: list[str], take_back: list[str]) -> tuple[list[str], list[str]]:
    """Statements for before and after the use: a permission held, lapsed, partial or absent."""
    if flag := program.take_flag(0.15):
        return conditional(flag, give), conditional(flag, take_back)
    held = (give, take_back)
    renewed = (give + take_back + give, take_back)
    lapsed: tuple[list[str], list[str]] = (give + take_back, [])
    return program.rng.choice([held, held, renewed, lapsed, ([], [])])


def generate(program: Program) -> None:
    devices = program.rng.sample(range(3), 3)
    user, owner = (program.context(device, primary=program.chance(0.7)) for device in devices[:2])
    remote = program.declare("CUdeviceptr", "remote")
    local = program.declare("CUdeviceptr", "local")

    before = [*user.acquire, *owner.acquire, ok(f"cuCtxPushCurrent({owner.name})")]
    after = [ok(f"cuMemFree({remote})"), ok(f"cuMemFree({local})")]
    permissions: list[tuple[list[str], list[str]]] = []
    if program.chance(0.5):
        pool, create = program.capped_pool(owner.device)
        before += [
            *create,
            ok(f"cuMemAllocFromPoolAsync(&{remote}, {BUFFER_BYTES}, {pool}, nullptr)"),
        ]
        after.append(ok(f"cuMemPoolDestroy({pool})"))
        grantee = user.device if program.chance(0.85) else devices[2]
        grant, revoke = (program.set_pool_access(pool, grantee, granted=on) for on in (True, False))
        permissions.append(permit(program, [grant], [revoke]))
    else:
        before.append(ok(f"cuMemAlloc(&{remote}, {BUFFER_BYTES})"))
    for accessor, peer in ((user, owner), (owner, user)):
        enable = inside(accessor.name, ok(f"cuCtxEnablePeerAccess({peer.name}, 0)"))
        disable = inside(accessor.name, ok(f"cuCtxDisablePeerAccess({peer.name})"))
        permissions.append(permit(program, enable, disable))

    for give, take_back in permissions:
        before += give
        after[:0] = take_back
    before += [ok("cuCtxSynchronize()"), ok(f"cuCtxSetCurrent({user.name})")]
    before.append(ok(f"cuMemAlloc(&{local}, {BUFFER_BYTES})"))

    # The use may be refused, so its status is not checked.
    if program.chance(0.6):
        arguments, launch = program.increment(remote, "nullptr")
        use = [arguments, f"{launch};"]
    else:
        target, source = program.rng.sample([local, remote], 2)
        use = [f"cuMemcpyAsync({target}, {source}, {BUFFER_BYTES}, nullptr);"]
    use.append(ok("cuCtxSynchronize()"))
    program.body = [*before, *use, *after, POP, *owner.release, *user.release]
