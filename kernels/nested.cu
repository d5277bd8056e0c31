// A module of its own, so that the plain test still stops on a GPU where dynamic parallelism disables breakpoints.
#include "SelfTest.h"

extern "C" __global__ void selfTestChild(int* cells, int seed) {
    cells[threadIdx.x] = seed + threadIdx.x;
}

extern "C" __global__ void selfTestParent(int* cells, int seed) {
    using namespace warpglass::selftest;
    if (threadIdx.x == 0)
        selfTestChild<<<1, threads>>>(cells, seed + childOffset);
}
