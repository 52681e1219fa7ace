import pytest
import torch

torch.backends.cudnn.benchmark = True


@pytest.fixture(autouse=True)
def on_the_gpu():
    torch.set_default_device("cuda")
