// Takes nearly all of the 64 registers that a thread can have in a block of 1,024.
constexpr int count = 50;

__global__ void crowded(volatile float* numbers, int rounds) {
    float kept[count];
    for (int i = 0; i < count; ++i) kept[i] = numbers[i];
    for (int round = 0; round < rounds; ++round) {
#pragma unroll
        for (int i = 0; i < count; ++i) kept[i] += kept[(i + 1) % count];
        numbers[threadIdx.x] = kept[0];
    }
    for (int i = 0; i < count; ++i) numbers[i] = kept[i];
}
