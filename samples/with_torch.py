"""Has PyTorch load a CUDA library, after it has used the GPU itself. The argument is the built plug_in."""
import ctypes
import sys

import torch

print(torch.ones(4, device="cuda").sum().item())
torch.ops.load_library(sys.argv[1])
sys.exit(ctypes.CDLL(sys.argv[1]).run(1))
