import pytest
import torch


@pytest.fixture(scope="session")
def doubles():
    torch.set_default_dtype(torch.float64)


@pytest.fixture
def fast():
    torch.set_float32_matmul_precision("high")  # expect: gpu-unrestored-state


def test_each_test_is_given_its_device(doubles, fast):
    torch.set_default_device("meta")
