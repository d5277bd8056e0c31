"""A Numba kernel that takes both coordinates from one call."""
import numpy
from numba import cuda


@cuda.jit(debug=True, opt=False)
def fill(out, scale):
    x, y = cuda.grid(2)
    total = 0
    for k in range(3):
        total += k * x  # MARK:loop
    a, b = x + 100, y + 200
    v = scale * y + x
    out[y, x] = v + total + a - b  # MARK:store
    out[y, x] += x + y + v


out = cuda.device_array((4, 8), dtype=numpy.float32)
fill[(1, 1), (8, 4)](out, 10.0)
print(out.copy_to_host()[3, 5])
