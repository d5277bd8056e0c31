// A kernel beside symbols of the host that a user may take for its own, and conditions that cuda-gdb has to test.
static int ticket = -1;
const int limit = 64;

struct Pair {
    float first, second;
};

__global__ void invert(float* out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float inverse = 1.f / (i - 45);
    Pair pair{inverse, 0};
    if (i < limit)
        out[i] = inverse + pair.first;  // MARK:store
}

int main() {
    float* out;
    cudaMalloc(&out, limit * sizeof(float));
    invert<<<2, 32>>>(out);
    return cudaDeviceSynchronize() + ticket + 1;  // MARK:end
}
