// Kernels that wait for good. The argument chooses one; with none, the kernel is only busy.
#include <cooperative_groups.h>
#include <cuda/barrier>
#include <string>

using BlockBarrier = cuda::barrier<cuda::thread_scope_block>;
#pragma nv_diag_suppress static_var_with_dynamic_init

__global__ void too_few_arrive(int* out) {
    __shared__ BlockBarrier barrier;
    if (threadIdx.x == 0)
        init(&barrier, blockDim.x);
    __syncthreads();
    if (threadIdx.x < 59)
        barrier.arrive_and_wait(); // MARK:arrivals
    out[threadIdx.x] = 1;
}

__global__ void too_few_bytes(int* values) {
    __shared__ alignas(16) int tile[256];
    __shared__ BlockBarrier barrier;
    if (threadIdx.x == 0) {
        init(&barrier, blockDim.x);
        asm volatile("fence.proxy.async.shared::cta;");
    }
    __syncthreads();
    if (threadIdx.x == 0)
        cuda::device::memcpy_async_tx(tile, values, cuda::aligned_size_t<16>(256), barrier);
    auto token = cuda::device::barrier_arrive_tx(barrier, 1, threadIdx.x == 0 ? sizeof tile : 0);
    barrier.wait(std::move(token)); // MARK:bytes
    values[threadIdx.x] = tile[threadIdx.x];
}

__global__ void block_leaves(int* out) {
    const auto grid = cooperative_groups::this_grid();
    const int rounds = out[blockIdx.x] + (blockIdx.x == 5 ? 1 : 3);
    for (int round = 0; round < rounds; ++round) {
        if (threadIdx.x == round)
            out[64 + 8 * round + blockIdx.x] += 1;
        grid.sync(); // MARK:grid
    }
}

__global__ void own_grid_barrier(int* arrived) {
    __syncthreads();
    if (threadIdx.x == 0) {
        atomicAdd(arrived, 1);
        while (*(volatile int*)arrived < gridDim.x) {} // MARK:count
    }
    __syncthreads();
}

__global__ void busy_with_barriers(int* stop) {
    __shared__ BlockBarrier barrier;
    if (threadIdx.x == 0)
        init(&barrier, blockDim.x);
    __syncthreads();
    while (*(volatile int*)(stop + 1) == 0) {
        barrier.arrive_and_wait();
        cooperative_groups::this_grid().sync();
    }
}

int main(int argc, char** argv) {
    const std::string name = argc > 1 ? argv[1] : "";
    int* memory;
    cudaMalloc(&memory, 1024);
    cudaMemset(memory, 0, 1024);
    void* arguments[] = {&memory};
    if (name == "arrivals")
        too_few_arrive<<<2, 64>>>(memory);
    else if (name == "bytes")
        too_few_bytes<<<1, 64>>>(memory);
    else if (name == "count")
        own_grid_barrier<<<5000, 1024>>>(memory);
    else
        cudaLaunchCooperativeKernel(name == "grid" ? (void*)block_leaves : (void*)busy_with_barriers, 8, 64, arguments);
    return cudaDeviceSynchronize();
}
