// A line that the host and the GPU share, in a module that launches a kernel only through a virtual call.
__host__ __device__ int twice(int value) {
    int result = value * 2;  // MARK:shared
    return result;
}

__global__ void leaf(int* out) {
    *out = twice(21);
}

struct Starter {
    __device__ virtual void start(int* out) { leaf<<<1, 1>>>(out); }
};

__device__ void begin(Starter* starter, int* out) {
    starter->start(out);
}

__global__ void top(int* out) {
    Starter starter;
    begin(&starter, out);
}

int main() {
    int* out;
    cudaMalloc(&out, sizeof(int));
    for (int round = 1; round <= 2; ++round) {
        top<<<1, 1>>>(out);
        cudaDeviceSynchronize();
        twice(round);
    }
}
