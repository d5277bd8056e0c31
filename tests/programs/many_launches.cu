// As many launches as its argument says, on four streams.
#include <cstdio>
#include <cstdlib>

__global__ void tick(int* count) {
    atomicAdd(count, 1);
}

int main(int, char** argv) {
    int* count;
    cudaMalloc(&count, sizeof(int));
    cudaMemset(count, 0, sizeof(int));
    cudaStream_t streams[4];
    for (auto& stream : streams) cudaStreamCreate(&stream);
    for (int launch = std::atoi(argv[1]); launch > 0; --launch) tick<<<1, 1, 0, streams[launch % 4]>>>(count);
    int result = 0;
    cudaMemcpy(&result, count, sizeof result, cudaMemcpyDeviceToHost);
    std::printf("%d ticks\n", result);
}
