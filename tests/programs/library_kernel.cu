// A shared library with a kernel and a host function, for breakpoints that are set before it is loaded.
__global__ void bump(int* numbers) {
    int me = threadIdx.x;
    numbers[me] += me;  // MARK:kernel
}

extern "C" int twice(int number) {
    if (number < 0) bump<<<1, 8>>>(nullptr);
    return 2 * number;  // MARK:host
}
