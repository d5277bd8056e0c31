// A kernel goes wrong while the host is on its way to a place where a debugger halts it.
// The first argument is "assert" or "store". The second is "call" for a CUDA call that fails, and anything else for none.
#include <cassert>
#include <cstdio>
#include <cstring>

__global__ void spoil(int* out, bool asserts, int culprit) {
    if (threadIdx.x == culprit) {
        assert(!asserts);  // MARK:assert
        out[1LL << 34] = 1;  // MARK:store
    }
    __syncthreads();
    out[threadIdx.x] = 2;
}

int main(int, char** argv) {
    int* out;
    cudaMalloc(&out, 4096);
    const bool asserts = std::strcmp(argv[1], "assert") == 0;
    const bool fails = std::strcmp(argv[2], "call") == 0;
    spoil<<<1, 64>>>(out, asserts, -1);
    cudaDeviceSynchronize();
    spoil<<<1, 64>>>(out, asserts, 37);  // MARK:launch
    if (fails) cudaSetDevice(1000);  // MARK:halt
    std::printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
