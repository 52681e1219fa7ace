import support.gpu
from cuda.bindings import runtime
from support import CAP, gpu, sizes
from support.gpu import (
    close_context as close,
    needs,
)


def test_hidden_skip(context):
    ctx = support.gpu.open_context()  # expect: gpu-leaked-context
    needs("TWO_GPUS")
    close(ctx)


def test_balanced(context):
    needs("TWO_GPUS")
    close(gpu.open_context())


def test_keeps_what_it_borrows(borrowed):
    gpu.pool_of(CAP)
    gpu.pool_of(sizes.NO_CAP)


def test_autouse_tidies_up():
    runtime.cudaDeviceEnablePeerAccess(1, 0)
