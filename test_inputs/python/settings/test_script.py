"""It has no tests, so it is run by itself."""

import torch

torch.set_default_device("cuda")
print(torch.ones(1))
