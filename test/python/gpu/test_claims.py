"""Holds what the Python models claim against the real libraries. Run it with pytest, on a GPU.

A call blocks if a slow kernel that was queued before it has finished when it returns.
"""

from __future__ import annotations

from typing import Any

import numpy
import pytest
import torch
from cuda.bindings import driver

CYCLES = 100_000_000


def blocks(code: str, names: dict[str, Any], handle: int = 0) -> bool:
    """Runs `code` behind a slow kernel on the stream `handle`."""
    exec(code, names)  # Loading a kernel may wait for the device.
    torch.cuda.synchronize()
    busy = torch.cuda.ExternalStream(handle) if handle else torch.cuda.default_stream()
    with torch.cuda.stream(busy):
        torch.cuda._sleep(CYCLES)
    exec(code, names)
    is_done = bool(busy.query())
    torch.cuda.synchronize()
    return is_done


def is_non_blocking(handle: int) -> bool:
    return bool(driver.cuStreamGetFlags(handle)[1])


def cases(blocking: str, others: str) -> list[tuple[str, bool]]:
    return [
        (code.strip(), listed is blocking)
        for listed in (blocking, others)
        for code in listed.split(";")
    ]


TORCH_BLOCKING = """x.sum().item(); x.cpu(); x.tolist(); bool(x.any()); float(x.sum());
    int(x.sum()); str(x); x.to("cpu"); host.cuda(); pinned.cuda(); x.copy_(host); pinned.copy_(x);
    host.copy_(x, non_blocking=True); torch.tensor([1], device="cuda"); x.new_tensor([1]);
    torch.equal(x, x + 0); torch.allclose(x, x); torch.testing.assert_close(x, x); x.nonzero();
    x[x > 0]; x[[0, 1]]; torch.where(x > 0); x.unique(); x.masked_select(x > 0); index.bincount();
    x.repeat_interleave(index[:1] + 1); torch.linalg.inv(x); torch.linalg.solve(x, x);
    torch.linalg.cholesky(x); torch.linalg.svd(x); x[0, 0] = 1; x[0] = host[0]; x[: index[0]];
    torch.cuda.synchronize(); torch.accelerator.synchronize();
    with torch.cuda.graph(torch.cuda.CUDAGraph()): x + 1"""
TORCH_OTHERS = """x + 1; x @ x; x.sum(); x.add_(0); x.half(); x.clone(); x.to("cuda"); x[0]; x[:2];
    x.view(-1); x.size(); torch.cat([x, x]); torch.where(x > 0, x, x); x.sort(); x.topk(2);
    torch.randn(4, device="cuda"); torch.arange(4, device="cuda"); torch.zeros_like(x);
    torch.randperm(4, device="cuda"); torch.full((4,), 1, device="cuda"); x.new_ones(4);
    x.to("cpu", non_blocking=True); pinned.copy_(x, non_blocking=True); host.pin_memory();
    pinned.cuda(non_blocking=True); host.cuda(non_blocking=True); x.record_stream(side);
    side.wait_stream(torch.cuda.current_stream()); side.synchronize(); torch.manual_seed(0);
    torch.cuda.manual_seed(0); torch.cuda.mem_get_info(); torch.cuda.get_rng_state();
    torch.multinomial(x + 1, 1); torch.nn.functional.one_hot(index, 4); x.index_select(0, index)"""


@pytest.mark.parametrize(("code", "expected"), cases(TORCH_BLOCKING, TORCH_OTHERS))
def test_what_blocks_in_torch(code: str, expected: bool) -> None:
    names = {
        "torch": torch,
        "x": torch.eye(4, device="cuda"),
        "index": torch.arange(4, device="cuda"),
        "host": torch.eye(4),
        "pinned": torch.eye(4).pin_memory(),
        "side": torch.cuda.Stream(),
    }
    assert blocks(code, names) == expected


def test_torch_defaults() -> None:
    backends = torch.backends
    assert torch.get_default_device().type == "cpu"
    assert torch.get_default_dtype() == torch.float32
    assert torch.get_float32_matmul_precision() == "highest"
    assert not torch.are_deterministic_algorithms_enabled()
    assert backends.cuda.matmul.fp32_precision == "none"
    assert not backends.cuda.matmul.allow_tf32
    assert backends.cuda.matmul.allow_bf16_reduced_precision_reduction
    assert backends.cuda.matmul.allow_fp16_reduced_precision_reduction
    assert (backends.cudnn.allow_tf32, backends.cudnn.enabled) == (True, True)
    assert (backends.cudnn.benchmark, backends.cudnn.deterministic) == (False, False)
    for kind in ("cudnn", "flash", "math", "mem_efficient"):
        assert getattr(backends.cuda, f"{kind}_sdp_enabled")()
    assert torch.cuda.current_stream().cuda_stream == 0
    assert is_non_blocking(torch.cuda.Stream().cuda_stream)
    assert torch.ones(1, device="cuda").to("cpu", non_blocking=True).is_pinned()


def test_torch_has_one_setting_for_tf32() -> None:
    torch.backends.cuda.matmul.allow_tf32 = True
    assert torch.get_float32_matmul_precision() == "high"
    torch.set_float32_matmul_precision("highest")
    assert not torch.backends.cuda.matmul.allow_tf32


CUPY_BLOCKING = """x.get(); cupy.asnumpy(x); x.sum().item(); x.tolist(); bool(x.any()); x[x > 0];
    float(x.sum()); cupy.nonzero(x); cupy.unique(x); cupy.array(host, blocking=True);
    cupy.testing.assert_array_equal(x, x); cupy.cuda.Device().synchronize()"""
CUPY_OTHERS = """x + 1; cupy.sum(x); x.fill(1); x[0]; x.astype("f"); cupy.zeros(4); cupy.arange(4);
    cupy.random.random(4); cupy.array(host); cupy.asarray([1, 2]); x.set(pinned);
    x.get(out=pinned, blocking=False); cupy.copyto(x, x + 1)"""


@pytest.mark.parametrize(("code", "expected"), cases(CUPY_BLOCKING, CUPY_OTHERS))
def test_what_blocks_in_cupy(code: str, expected: bool) -> None:
    cupy, cupyx = pytest.importorskip("cupy"), pytest.importorskip("cupyx")
    pytest.importorskip("cupy.testing")
    names = {"cupy": cupy, "x": cupy.ones(4), "host": numpy.ones(4)}
    assert blocks(code, {**names, "pinned": cupyx.zeros_pinned(4)}) == expected


def test_cupy_defaults() -> None:
    cupy = pytest.importorskip("cupy")
    cuda = cupy.cuda
    assert (cuda.get_current_stream().ptr, cuda.Stream.null.ptr, cuda.Stream.ptds.ptr) == (0, 0, 2)
    assert not is_non_blocking(cuda.Stream().use().ptr)
    with cuda.Stream(non_blocking=True) as stream:
        assert is_non_blocking(stream.ptr)
    assert cuda.get_current_stream().ptr == 0
    pooled = cupy.get_default_memory_pool().malloc
    assert cuda.get_allocator() == pooled
    cuda.set_allocator(None)
    assert cuda.get_allocator() != pooled
    cuda.set_allocator(pooled)


NUMBA_BLOCKING = """plain.copy_to_host(pinned); cuda.synchronize();
    with stream.auto_synchronize(): pass"""
NUMBA_OTHERS = """plain.copy_to_host(pinned, stream); bound.copy_to_host(pinned);
    bound.copy_to_device(pinned); kernel[1, 1, stream](plain); kernel[1, 1](plain);
    kernel[1, 1, stream](managed); plain.get_ipc_handle()"""


@pytest.mark.parametrize(("code", "expected"), cases(NUMBA_BLOCKING, NUMBA_OTHERS))
def test_what_blocks_in_numba(code: str, expected: bool) -> None:
    cuda = pytest.importorskip("numba.cuda")

    def kernel(array: numpy.ndarray) -> None:
        array[0] = 1

    stream, host = cuda.stream(), numpy.ones(4)
    names = {
        "cuda": cuda,
        "stream": stream,
        "kernel": cuda.jit(kernel),
        "plain": cuda.to_device(host),
        "bound": cuda.to_device(host, stream),
        "pinned": cuda.pinned_array(4),
        "managed": cuda.managed_array(4),
    }
    handle = int(stream.__cuda_stream__()[1])
    assert not is_non_blocking(handle)
    assert blocks(code, names, handle) == expected


CORE_BLOCKING = "stream.sync(); stream.record().sync(); device.sync()"
CORE_OTHERS = """buffer.fill(1, stream=stream); buffer.copy_to(pinned, stream=stream);
    buffer.copy_from(pinned, stream=stream); other.wait(stream); other.sync();
    stream.record().is_done; device.allocate(64, stream=stream).close(); device.set_current();
    device.create_stream().close()"""


@pytest.mark.parametrize(("code", "expected"), cases(CORE_BLOCKING, CORE_OTHERS))
def test_what_blocks_in_cuda_core(code: str, expected: bool) -> None:
    core = pytest.importorskip("cuda.core")
    device = core.Device()
    device.set_current()
    stream = device.create_stream()
    names = {
        "device": device,
        "stream": stream,
        "other": device.create_stream(),
        "buffer": device.allocate(64, stream=stream),
        "pinned": core.LegacyPinnedMemoryResource().allocate(64),
    }
    assert is_non_blocking(int(stream.handle))
    assert int(device.default_stream.handle) in (0, 1)
    assert blocks(code, names, int(stream.handle)) == expected


RMM_BLOCKING = "buffer.copy_to_host(pinned); buffer.copy_from_host(pinned); stream.synchronize()"
RMM_OTHERS = """buffer.copy_to_host(pinned, stream); buffer.copy_from_host(pinned, stream);
    buffer.copy_from_device(buffer)"""


@pytest.mark.parametrize(("code", "expected"), cases(RMM_BLOCKING, RMM_OTHERS))
def test_what_blocks_in_rmm(code: str, expected: bool) -> None:
    rmm = pytest.importorskip("rmm")
    stream = pytest.importorskip("rmm.pylibrmm.stream").Stream()
    pinned = torch.zeros(64, dtype=torch.uint8).pin_memory().numpy()
    names = {"stream": stream, "buffer": rmm.DeviceBuffer(size=64), "pinned": pinned}
    handle = int(stream.__cuda_stream__()[1])
    assert not is_non_blocking(handle)
    assert isinstance(rmm.mr.get_current_device_resource(), rmm.mr.CudaMemoryResource)
    assert blocks(code, names, handle) == expected
