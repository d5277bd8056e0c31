// Takes nearly all of the 64 registers that a thread can have in a block of 1,024.
constexpr int count = 50;

__global__ void crowded(volatile float* numbers, int rounds) {
    float kept[count];
    for (int i = 0; i < count; ++i) kept[i] = numbers[i];
    __syncthreads();
    for (int round = 0; round < rounds; ++round) {
#pragma unroll
        for (int i = 0; i < count; ++i) kept[i] += kept[(i + 1) % count];
        numbers[threadIdx.x] = kept[0];
    }
    __syncthreads();
    for (int i = 0; i < count; ++i) numbers[i] = kept[i];
}

#ifdef WITH_MAIN
#include <cstdio>

// Every thread of the one block computes the same, so the result is exact.
int main() {
    float* numbers;
    cudaMallocManaged(&numbers, 2048 * sizeof(float));
    for (int i = 0; i < 2048; ++i) numbers[i] = 1.0f / (i + 3);
    crowded<<<1, 1024>>>(numbers, 7);
    cudaError_t status = cudaGetLastError();
    cudaDeviceSynchronize();
    std::printf("%a %a %s\n", numbers[1], numbers[1023], cudaGetErrorName(status));
}
#endif
