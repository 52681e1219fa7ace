import contextlib
import unittest
from unittest import mock

import harness
import pytest
import torch
import torch.backends.cudnn as cudnn

USUAL_DTYPE = torch.get_default_dtype()
DEVICES = ["cpu", "cuda:0"]

torch.set_float32_matmul_precision("medium")  # expect: gpu-unrestored-state
cudnn.enabled = True


@pytest.mark.parametrize("where", DEVICES)
def test_device(where):
    torch.set_default_device(where)  # expect: gpu-unrestored-state


def test_device_back_to_the_host():
    torch.set_default_device("cuda")
    torch.set_default_device(torch.device("cpu"))


def test_dtype_saved_at_import():
    torch.set_default_dtype(torch.bfloat16)
    torch.set_default_dtype(USUAL_DTYPE)


def test_skip_before_the_restore():
    cudnn.benchmark = True  # expect: gpu-unrestored-state
    pytest.importorskip("vision")
    cudnn.benchmark = False


def test_failure_before_the_restore():
    torch.use_deterministic_algorithms(True)  # expect-strict: gpu-unrestored-state
    assert harness.is_repeatable()
    torch.use_deterministic_algorithms(False)


def test_two_spellings_of_one_setting():
    torch.backends.cuda.matmul.allow_tf32 = True
    torch.set_float32_matmul_precision("highest")


def test_stream():
    torch.cuda.set_stream(torch.cuda.Stream())  # expect: gpu-unrestored-state


def test_stream_put_back():
    before = torch.cuda.current_stream()
    torch.cuda.set_stream(torch.cuda.Stream())
    torch.cuda.set_stream(before)
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda.set_stream(torch.cuda.Stream())


def test_scope_of_flags():
    with cudnn.flags(enabled=False):
        cudnn.deterministic = True


@contextlib.contextmanager
def half_precision():
    before = torch.get_default_dtype()
    torch.set_default_dtype(torch.half)
    try:
        yield
    finally:
        torch.set_default_dtype(before)


def test_own_scope():
    with half_precision():
        harness.train()


def keeps_dtype(test):
    def wrapped():
        test()
        torch.set_default_dtype(torch.float)

    return wrapped


@keeps_dtype
def test_own_decorator():
    torch.set_default_dtype(torch.double)


@harness.restore_flags
def test_unseen_decorator():
    cudnn.benchmark = True


@harness.slow
def test_other_decorator():
    cudnn.deterministic = True  # expect: gpu-unrestored-state


def test_patched():
    with mock.patch("torch.set_default_device"):
        torch.set_default_device("cuda")


class TestCleanups(unittest.TestCase):
    def test_setattr(self):
        self.addCleanup(setattr, cudnn, "allow_tf32", True)
        cudnn.allow_tf32 = False


class TestUnseenBase(harness.TestCase):
    def test_dtype(self):
        torch.set_default_dtype(torch.double)


if __name__ == "__main__":
    torch.set_default_device("cuda")
    pytest.main([__file__])
