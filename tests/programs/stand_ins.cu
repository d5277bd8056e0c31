// Device functions whose lines cuda-gdb binds to host code until the module is loaded.
__device__ float doubled(float x) {
    float twice = 2 * x;  // MARK:dummy
    return twice;
}

template <typename T>
__device__ T squared(T x) {
    T square = x * x;  // MARK:template
    return square;
}

int helper(int number) {
    // MARK:comment
    return number + 1;  // MARK:helper
}

__global__ void apply(float* x) {
    *x = doubled(*x) + squared(*x);
}

int main(int argc, char**) {
    if (helper(argc) > 100) apply<<<1, 1>>>(nullptr);
}
