import numpy as np
import pytest
from cuda.bindings import driver
from cuda.bindings import runtime as rt
from cuda.core import Device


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
