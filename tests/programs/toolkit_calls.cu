// A kernel whose lines call the toolkit's headers, and one function of its own.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuda/std/functional>
#include <cuda_fp16.h>

namespace cg = cooperative_groups;

__device__ float halved(float value) {
    return __half2float(__float2half(value)) / 2; // MARK:own
}

__global__ void warp_sums(float* sums) {
    const auto warp = cg::tiled_partition<32>(cg::this_thread_block()); // MARK:tile
    const float part = halved(warp.thread_rank());                      // MARK:call
    const float sum = cg::reduce(warp, part, cg::plus<float>());        // MARK:reduce
    atomicAdd(sums, sum);                                               // MARK:atomic
    sums[1 + threadIdx.x] = cuda::std::invoke(halved, sum);             // MARK:invoke
}

int main() {
    float* sums;
    cudaMalloc(&sums, 65 * sizeof(float));
    cudaMemset(sums, 0, 65 * sizeof(float));
    warp_sums<<<1, 64>>>(sums);
    return cudaDeviceSynchronize();
}
