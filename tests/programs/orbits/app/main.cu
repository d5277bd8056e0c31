#include "vec.cuh"

#include <cstdio>
#include <vector>

int main() {
    std::vector<orbits::Body> bodies(1000);
    for (size_t index = 0; index < bodies.size(); ++index)
        bodies[index].place = {{double(index), 2, 4}};
    orbits::Body* onGpu;
    cudaMalloc(&onGpu, bodies.size() * sizeof *onGpu);
    cudaMemcpy(onGpu, bodies.data(), bodies.size() * sizeof *onGpu, cudaMemcpyHostToDevice);
    orbits::pull(onGpu, bodies.size());
    orbits::advance(onGpu, bodies.size(), 0.5);
    cudaError_t status = cudaDeviceSynchronize();
    std::puts(cudaGetErrorName(status));  // MARK:done
}
