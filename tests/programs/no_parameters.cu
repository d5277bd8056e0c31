// Its first CUDA call is the launch of a kernel that takes no parameters.
__global__ void squares() {
    __shared__ volatile int table[32];
    int square = threadIdx.x * threadIdx.x;
    table[threadIdx.x] = square;  // MARK:store
}

int main() {
    squares<<<1, 32>>>();
    return cudaDeviceSynchronize();
}
