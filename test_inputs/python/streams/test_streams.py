import numpy as np
import pytest
from cuda.bindings import driver
from cuda.bindings import runtime as rt
from cuda.core import Device
from cuda.core.graph import GraphDefinition


def test_race():
    first, second = Device().create_stream(), Device().create_stream()
    source, target = (Device().allocate(64, stream=first) for _ in range(2))
    first.sync()
    source.fill(1, stream=first)
    source.copy_to(target, stream=second)  # expect: gpu-stream-race
    second.sync()
    first.wait(second)
    source.fill(2, stream=first)
    Device().sync()


def test_threshold():
    err, pool = rt.cudaDeviceGetDefaultMemPool(0)
    threshold = rt.cudaMemPoolAttr.cudaMemPoolAttrReleaseThreshold
    err, saved = rt.cudaMemPoolGetAttribute(pool, threshold)
    rt.cudaMemPoolSetAttribute(pool, threshold, driver.cuuint64_t(1))  # expect: gpu-unrestored-state
    pytest.importorskip("scipy")
    rt.cudaMemPoolSetAttribute(pool, threshold, saved)


def test_stale_error():
    err, block = rt.cudaMalloc(1 << 50)  # expect: gpu-stale-error
    if err == rt.cudaError_t.cudaErrorMemoryAllocation:
        pytest.skip("too little memory")


def test_unfinished(source):
    driver.cuMemcpyDtoHAsync(np.zeros(4), source, 16, 0)  # expect: gpu-unfinished-work


def test_a_buffer_is_freed_on_the_stream_that_closes_it():
    device = Device()
    device.set_current()
    worker, other = device.create_stream(), device.create_stream()
    early, late = device.allocate(64, stream=worker), device.allocate(64, stream=worker)
    early.close(other)  # expect: gpu-stream-race
    other.wait(worker)
    late.close(other)


def test_a_graph_keeps_a_closed_buffer():
    device = Device()
    memory = device.allocate(64, stream=device.default_stream)
    device.sync()
    definition = GraphDefinition()
    definition.memset(memory, 0, 64)
    memory.close()
    definition.instantiate().launch(device.create_stream())
    device.sync()
