"""Numba blurs an image that CuPy holds, through shared memory and a device function."""
import cupy
from numba import cuda, float32


@cuda.jit(device=True)
def mean(left, middle, right):
    total = left + middle + right
    return total / 3  # MARK:mean


@cuda.jit
def blur(image, blurred):
    tile = cuda.shared.array((8, 16), float32)
    column, row = cuda.grid(2)
    x, y = cuda.threadIdx.x, cuda.threadIdx.y
    tile[y, x] = image[row, column]
    cuda.syncthreads()
    value = mean(tile[y, max(x - 1, 0)], tile[y, x], tile[y, min(x + 1, 15)])  # MARK:call
    blurred[row, column] = value


image = cupy.arange(16 * 32, dtype=cupy.float32).reshape(16, 32)
blurred = cupy.empty_like(image)
blur[(2, 2), (16, 8)](image, blurred)
print(blurred[9, 20])
