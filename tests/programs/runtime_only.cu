// Uses the device runtime, which links its launch functions in, and launches nothing from the GPU.
__global__ void other(int* out) {
    *out = 1;
}

__global__ void asks(int* out) {
    cudaFuncAttributes attributes;
    cudaFuncGetAttributes(&attributes, other);
    cudaGetDevice(out);
}

int main() {
    int* out;
    cudaMalloc(&out, sizeof(int));
    asks<<<1, 1>>>(out);
    return cudaDeviceSynchronize();
}
