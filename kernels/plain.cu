#include "SelfTest.h"

extern "C" __global__ void selfTest(int* cells, int seed) {
    cells[threadIdx.x] = seed + threadIdx.x;
}
