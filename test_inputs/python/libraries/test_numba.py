import multiprocessing

import numpy as np
from numba import cuda


@cuda.jit
def double(values):
    values[cuda.grid(1)] *= 2


def test_an_array_keeps_its_stream():
    values = cuda.to_device(np.ones(8), stream=cuda.stream())
    assert values.copy_to_host().all()  # expect: gpu-unsynced-host-read


def test_the_default_stream_waits():
    values = cuda.to_device(np.ones(8))
    double[1, 8, cuda.stream()](values)
    assert values.copy_to_host().all()


def test_two_streams():
    first, second = cuda.stream(), cuda.stream()
    values = cuda.to_device(np.ones(8), first)
    double[1, 8, second](values)  # expect: gpu-stream-race


def test_event():
    first, second, ready = cuda.stream(), cuda.stream(), cuda.event()
    values = cuda.to_device(np.ones(8), first)
    ready.record(first)
    ready.wait(second)
    with second.auto_synchronize():
        double[1, 8, second](values)
        doubled = values.copy_to_host(stream=second)
    assert doubled.all()


def test_managed():
    values = cuda.managed_array(8)
    double[1, 8](values)
    assert values[0] == 0  # expect: gpu-unsynced-host-read
    double.forall(8)(values)
    cuda.current_context().synchronize()
    assert values[0] == 0


def test_host_array():
    values = np.ones(8)
    double[1, 8, cuda.stream()](values)
    assert values[0] == 2


def test_ipc():
    values, inbox = cuda.device_array(8), multiprocessing.Queue()
    values.copy_to_device(np.ones(8))
    inbox.put(values.get_ipc_handle())  # expect: gpu-unsynced-peer-read
