"""Ordinary tests of PyTorch, CuPy and CUDA Python, which know nothing of gputest."""

from __future__ import annotations

import cupy
import numpy as np
import pytest
import torch
from cuda import core
from cuda.bindings import driver, runtime

HOST = np.zeros(1 << 16, np.uint8)


def expect_a_clean_start() -> None:
    assert torch.ones(8, device="cuda").sum().item() == 8
    assert runtime.cudaPeekAtLastError() == (0,)
    assert runtime.cudaDeviceSynchronize() == (0,)
    assert runtime.cudaHostRegister(HOST.ctypes.data, HOST.size, 0) == (0,)
    assert runtime.cudaHostUnregister(HOST.ctypes.data) == (0,)


def capped() -> runtime.cudaMemPoolProps:
    props = runtime.cudaMemPoolProps()
    props.allocType = runtime.cudaMemAllocationType.cudaMemAllocationTypePinned
    props.location.type = runtime.cudaMemLocationType.cudaMemLocationTypeDevice
    props.maxSize = 1 << 20
    return props


def test_sound_torch_trains() -> None:
    model = torch.nn.Sequential(
        torch.nn.Conv2d(3, 8, 3), torch.nn.Flatten(), torch.nn.Linear(8 * 14 * 14, 4)
    ).cuda()
    loss = model(torch.randn(2, 3, 16, 16).pin_memory().cuda(non_blocking=True)).square().sum()
    loss.backward()
    assert all(parameter.grad is not None for parameter in model.parameters())


def test_sound_torch_replays_a_graph() -> None:
    value = torch.zeros(4, device="cuda")
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        value += 1
    graph.replay()
    assert value.sum().item() == 4


def test_sound_torch_runs_out_of_memory() -> None:
    with pytest.raises(torch.OutOfMemoryError):
        torch.empty(1 << 45, device="cuda")


def test_sound_cupy() -> None:
    assert (cupy.ones((64, 64)) @ cupy.ones((64, 64)))[0, 0] == 64


def test_sound_cuda_core() -> None:
    device = core.Device(0)
    device.set_current()
    options = core.DeviceMemoryResourceOptions(max_size=1 << 20)
    assert core.DeviceMemoryResource(device, options).handle


def test_leaks_a_pool() -> None:
    # expect: a memory pool is not destroyed: cudaMemPoolCreate at {next} [gpu-leaked-pool]
    assert runtime.cudaMemPoolCreate(capped())[0] == 0


def test_leaks_a_context() -> None:
    # expect: a context of device 0 is not destroyed: cuCtxCreate at {next} [gpu-leaked-context]
    assert driver.cuCtxCreate(None, 0, 0)[0] == 0


def test_leaks_a_registration_through_torch() -> None:
    expect_a_clean_start()
    # expect: host memory is still registered: cudaHostRegister at {next} [gpu-unrestored-state]
    assert int(torch.cuda.cudart().cudaHostRegister(HOST.ctypes.data, HOST.size, 0)) == 0


def test_leaks_a_registration_through_cupy() -> None:
    expect_a_clean_start()
    # expect: host memory is still registered: cudaHostRegister at {next} [gpu-unrestored-state]
    cupy.cuda.runtime.hostRegister(HOST.ctypes.data, HOST.size, 0)


def test_leaks_a_capture() -> None:
    expect_a_clean_start()
    _, stream = runtime.cudaStreamCreate()
    mode = runtime.cudaStreamCaptureMode.cudaStreamCaptureModeGlobal
    # expect: a stream capture is still open: cudaStreamBeginCapture at {next} *
    assert runtime.cudaStreamBeginCapture(stream, mode) == (0,)


def test_leaks_the_current_pool() -> None:
    expect_a_clean_start()
    # expect: a memory pool is not destroyed: cudaMemPoolCreate at {next} [gpu-leaked-pool]
    _, pool = runtime.cudaMemPoolCreate(capped())
    # expect: the default pool of device 0 is still replaced: cudaDeviceSetMemPool at {next} *
    assert runtime.cudaDeviceSetMemPool(0, pool) == (0,)


def test_leaks_an_error() -> None:
    expect_a_clean_start()
    # expect: the runtime's last error is still set to 2: cudaMalloc at {next} [gpu-stale-error]
    assert runtime.cudaMalloc(1 << 50)[0] == 2


def test_leaks_an_error_through_torch() -> None:
    expect_a_clean_start()
    # expect: the runtime's last error is still set to *: cudaHostUnregister at {next} *
    assert int(torch.cuda.cudart().cudaHostUnregister(HOST.ctypes.data)) != 0


def test_sound_after_all_that() -> None:
    expect_a_clean_start()
