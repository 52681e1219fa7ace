import dataclasses

import cuda.core.experimental as old
import pytest
import somewhere_else
from cuda import cudart
from cuda.bindings import driver
from cuda.bindings._v2 import driver as v2
from cuda.core import *

CAP = 2**21
Alias = driver.CUmemPoolProps_st

shared = driver.CUmemPoolProps()
shared.maxSize = CAP
capped_by_a_test = driver.CUmemPoolProps()


def create(props):
    err, pool = driver.cuMemPoolCreate(props)
    driver.cuMemPoolDestroy(pool)


def cap(props, size=CAP):
    props.maxSize = size
    return props


class Holder:
    props = cudart.cudaMemPoolProps()  # expect: gpu-uncapped-pool


def test_module_scope():
    create(shared)
    create(cap(capped_by_a_test))


def test_assignment_forms():
    a, b = Alias(), Alias()  # expect: gpu-uncapped-pool
    a.maxSize = CAP
    create(a)
    create(b)
    if c := Alias():  # expect: gpu-uncapped-pool
        create(c)
    d, e = Alias(), Alias()
    d.maxSize = e.maxSize = CAP
    create(d)
    create(e)


def test_inner_scopes():
    make = lambda: Alias()  # expect: gpu-uncapped-pool
    create(make())
    for props in [Alias() for _ in range(2)]:  # expect: gpu-uncapped-pool
        create(props)
    for props in [cap(Alias()) for _ in range(2)]:
        create(props)

    def never_called():
        lost = Alias()  # expect: gpu-uncapped-pool


def test_cap_comes_too_late_or_on_one_path(large):
    late = Alias()  # expect: gpu-uncapped-pool
    create(late)
    late.maxSize = CAP
    some = Alias()  # expect: gpu-uncapped-pool
    if large:
        some.maxSize = CAP
    create(some)
    create(cap(Alias(), size=0))  # expect: gpu-uncapped-pool


def test_v2():
    props = v2.MemPoolProps_v1()  # expect: gpu-uncapped-pool
    props.alloc_type = v2.MemAllocationType.PINNED
    v2.mem_pool_destroy(v2.mem_pool_create(props))
    props = v2.MemPoolProps_v1()
    props.max_size = CAP
    pool = v2.mem_pool_create(props)  # expect: gpu-leaked-pool


def test_exempt():
    managed = driver.CUmemPoolProps()
    managed.allocType = driver.CUmemAllocationType.CU_MEM_ALLOCATION_TYPE_MANAGED
    create(managed)
    params = driver.CUDA_MEM_ALLOC_NODE_PARAMS()
    params.poolProps = driver.CUmemPoolProps()
    unseen = driver.CUmemPoolProps()
    somewhere_else.configure(unseen)
    create(unseen)
    ManagedMemoryResource(ManagedMemoryResourceOptions())


def test_options(extra):
    dev = Device()
    old.DeviceMemoryResource(dev, old.DeviceMemoryResourceOptions())  # expect: gpu-uncapped-pool
    PinnedMemoryResource(options={"ipc_enabled": True})  # expect: gpu-uncapped-pool
    PinnedMemoryResource(PinnedMemoryResourceOptions(max_size=0))  # expect: gpu-uncapped-pool
    DeviceMemoryResource(dev, dict(ipc_enabled=True))  # expect: gpu-uncapped-pool
    DeviceMemoryResource(dev, {})  # expect: gpu-uncapped-pool
    somewhere_else.make(PinnedMemoryResourceOptions())  # expect: gpu-uncapped-pool
    PinnedMemoryResource()
    DeviceMemoryResource(dev, None)
    DeviceMemoryResource(dev, extra)
    DeviceMemoryResource(dev, {**extra, "ipc_enabled": True})
    DeviceMemoryResource(dev, options={"max_size": CAP})
    later = DeviceMemoryResourceOptions()
    later.max_size = CAP
    DeviceMemoryResource(dev, later)
    plain = DeviceMemoryResourceOptions()
    DeviceMemoryResource(dev, dataclasses.replace(plain, max_size=CAP))


@pytest.mark.parametrize(
    "options",
    [
        DeviceMemoryResourceOptions(max_size=CAP),
        DeviceMemoryResourceOptions(),  # expect: gpu-uncapped-pool
    ],
)
def test_parametrised(options):
    DeviceMemoryResource(Device(), options)


def test_refused():
    with pytest.raises(RuntimeError):
        DeviceMemoryResource(Device(), DeviceMemoryResourceOptions(ipc_enabled=True))


def test_markers(lock):
    DeviceMemoryResourceOptions()  # uncapped-pool-ok
    DeviceMemoryResourceOptions()  # expect: gpu-uncapped-pool
    DeviceMemoryResourceOptions(
        ipc_enabled=True,  # uncapped-pool-ok: on any line
    )
    with lock:  # uncapped-pool-ok: for the block
        print()
        DeviceMemoryResourceOptions()
    print("# uncapped-pool-ok", DeviceMemoryResourceOptions())  # expect: gpu-uncapped-pool
    DeviceMemoryResourceOptions()  # NOLINT(gpu-uncapped-pool)


def test_module_from_a_fixture(bindings):
    props = bindings.CUmemPoolProps()  # expect: gpu-uncapped-pool
    bindings.cuMemPoolCreate(props)
