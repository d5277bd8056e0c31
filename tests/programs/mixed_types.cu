// Variables of every kind that a probe can read. The tests define EXPRESSIONS as a row of CHECK(n, expression).
#include <cstdint>

enum Colour { Red, Green = 5, Blue = -2 };
enum class Level : unsigned char { Low = 1, High = 200 };

struct Base { short tag; };

struct Particle : Base {
    float position[3];
    double mass;
    union { int whole; unsigned char bytes[4]; };
    int charge : 5;
    unsigned flags : 7;
    const Particle* next;
};

namespace limits {
__device__ int ceiling = 40;
}
__constant__ float weights[4] = {0.5f, 1.5f, -2.0f, 8.0f};

struct Outcome { std::uint64_t bits, size, truth; };

#ifndef EXPRESSIONS
#define EXPRESSIONS
#endif
#define CHECK(n, ...)                                     \
    {                                                     \
        auto value = (__VA_ARGS__);                       \
        Outcome* outcome = outcomes + n * 32 + id;        \
        *(decltype(value)*)&outcome->bits = value;        \
        outcome->size = sizeof value;                     \
        outcome->truth = value ? 1 : 0;                   \
    }

__global__ void mix(const std::int64_t* integers, const double* reals, Outcome* outcomes, short bias, float gain) {
    __shared__ int table[4][8];
    int id = (blockIdx.x * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    long long big = integers[id];
    unsigned long long huge = integers[31 - id];
    int i = big >> 3;
    unsigned u = big >> 5;
    short s = big >> 7;
    unsigned short us = big >> 2;
    signed char c = big >> 1;
    unsigned char uc = big >> 4;
    volatile bool flag = (big & 2) != 0;  // nvcc records no bool that is in a register.
    double d = reals[id];
    float f = reals[31 - id];
    float small = (id - 16) * 1.25f;
    Colour colour = id % 3 == 0 ? Red : id % 3 == 1 ? Green : Blue;
    Level level = id % 2 == 0 ? Level::Low : Level::High;
    Particle other;
    other.mass = id * 0.75;
    Particle p;
    p.tag = s + 1;
    p.position[0] = f;
    p.position[1] = small;
    p.position[2] = gain;
    p.mass = d * 2;
    p.whole = i;
    p.charge = id - 16;
    p.flags = id * 5;
    p.next = id % 4 == 0 ? nullptr : &other;
    const Particle& alias = p;
    const std::int64_t* cursor = integers + id;
    table[id / 8][id % 8] = id * bias;
    int sum = 0;  // MARK:probe
    EXPRESSIONS
    sum += huge + u + us + c + uc + flag + colour + int(level) + alias.tag + *cursor + limits::ceiling + weights[id % 4];
    table[id / 8][id % 8] += sum;
}

#ifdef COUNT
#include <cmath>
#include <cstdio>
#include <random>

// Prints for each of COUNT expressions the threads in which it holds: first with a warp for each thread, then with two.
int main() {
    std::int64_t* integers;
    double* reals;
    Outcome* outcomes;
    cudaMallocManaged(&integers, 32 * sizeof *integers);
    cudaMallocManaged(&reals, 32 * sizeof *reals);
    cudaMallocManaged(&outcomes, COUNT * 32 * sizeof *outcomes);
    std::mt19937_64 random(1);
    const double odd[] = {0.0, -0.0, NAN, INFINITY, -INFINITY, 0.5, 1e300, 7};
    for (int id = 0; id < 32; ++id) {
        integers[id] = id < 3 ? id - 1 : random();
        reals[id] = id < 8 ? odd[id] : random() % 4000 / 7.0 - 250;
    }
    for (dim3 block : {dim3(1, 1), dim3(8, 2)}) {
        mix<<<32 / (block.x * block.y), block>>>(integers, reals, outcomes, -3, 2.5f);
        if (cudaDeviceSynchronize() != cudaSuccess) return 1;
        for (int n = 0; n < COUNT; ++n) {
            unsigned threads = 0;
            for (int id = 0; id < 32; ++id) threads |= unsigned(outcomes[n * 32 + id].truth) << id;
            std::printf("%u\n", threads);
        }
    }
}
#endif
