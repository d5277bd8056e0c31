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

namespace {
__global__ void hidden(dim3 shape, int* out) {
    *out = shape.x;  // MARK:hidden
}
}  // namespace

namespace space {
template <typename T>
__global__ void scoped(T* out) {
    *out = 1;
}
}  // namespace space

void hidden() {
    helper(0);  // MARK:overload
}

int main(int argc, char**) {
    hidden<<<1, 0>>>(dim3(), nullptr);
    space::scoped<float><<<1, 0>>>(nullptr);
    hidden();
    if (helper(argc) > 100) apply<<<1, 1>>>(nullptr);
}
