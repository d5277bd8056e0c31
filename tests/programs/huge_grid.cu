// More threads than any GPU has the memory to capture.
__device__ unsigned long long last;

__global__ void count() {
    unsigned long long i = blockIdx.x * 1024ULL + threadIdx.x;
    if (blockIdx.x % 1000000 != 0) return;
    if (threadIdx.x == 1023) last = i;
}

int main() {
    count<<<1 << 26, 1024>>>();
    return cudaDeviceSynchronize() != cudaSuccess;
}
