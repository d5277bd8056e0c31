// Kernels that never end. With the argument "spin", lanes wait for one that spins; otherwise the kernel is only busy.
#include <cstdio>
#include <cstring>

__global__ void spin(volatile int* flag) {
    if (threadIdx.x == 5) {
        while (*flag == 0) {} // MARK:spin
    }
    __syncwarp(); // MARK:sync
    *flag = 1;
}

__global__ void busy(volatile int* flag) {
    int sum = threadIdx.x;
    while (*flag == 0) {
        if (threadIdx.x % 3 == 0)
            sum = sum * 5 + *flag;
        sum += __shfl_xor_sync(0xffffffffu, sum, 1);
    }
    *flag = sum;
}

int main(int argc, char** argv) {
    int* flag;
    cudaMalloc(&flag, sizeof(int));
    cudaMemset(flag, 0, sizeof(int));
    if (argc > 1 && strcmp(argv[1], "spin") == 0)
        spin<<<1, 32>>>(flag);
    else
        busy<<<8, 128>>>(flag);
    return cudaDeviceSynchronize();
}
