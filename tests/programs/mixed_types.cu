// Variables of every kind that a probe can read. The tests define EXPRESSIONS as a row of CHECK(n, expression).
#include <cstdint>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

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

#define WIDTH 8
#define AT(row, column) ((row) * WIDTH + (column))
constexpr int kRows = 32 / WIDTH;
template <int N> struct Halved { static constexpr float value = N / 2.0f; };

struct Extent { int rows; };
struct Strided : Extent { long stride; };
struct Marked { char mark; };

struct Row {
    const std::int64_t* first;
    int length;
    __device__ std::int64_t operator[](int column) const { return column < length ? first[column] : -1; }
};

struct Matrix : Marked, Strided {
    const std::int64_t* data;
    __device__ const std::int64_t& operator()(int row, int column) const { return data[row * stride + column]; }
    __device__ Row operator[](int row) const { return {data + row * stride, WIDTH - 2}; }
    __device__ float moment(int order) const {
        float product = 1;
        for (int k = 0; k < order; ++k) product *= rows + weights[k];
        return product;
    }
    __device__ int grow() { return ++rows; }
    __device__ int countUpTo(int limit) const {
        int count = 0;
        while (data[count] < limit) ++count;
        return count;
    }
};

// nvcc names both instances of Cell<type> alike, as it does those that PyTorch's dispatch macros make.
template <class T> struct Cell {
    const T* first;
    __device__ T at(int index) const { return first[index]; }
};
template <class T> struct Identity { using type = T; };
using WholeCell = Cell<Identity<std::int64_t>::type>;
using RealCell = Cell<Identity<double>::type>;

struct Step { int size; __device__ virtual int kind() const { return 0; } };
struct Leap : Step { int height; __device__ int kind() const override { return 1; } };
struct __attribute__((packed)) Packed { char pad; int odd; };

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
    extern __shared__ float spare[];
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
    half h = small * 0.3f, third = f;
    __nv_bfloat16 b = small * 7.7f;
    __nv_fp8_e4m3 e4(small);
    __nv_fp8_e5m2 e5(f);
    half2 pair = __halves2half2(h, third);
    Matrix m;
    m.mark = 'm';
    m.rows = kRows + id;
    m.stride = WIDTH;
    m.data = integers;
    Packed packed{1, i};
    WholeCell wholeCell{integers};
    RealCell realCell{reals};
    Leap leap;
    leap.size = 1;
    leap.height = id;
    const Step* step = &leap;
    auto scaled = [gain, &m](int factor) { return gain * factor + m.rows; };
    spare[id] = small;
    int sum = 0;  // MARK:probe
    EXPRESSIONS
    sum += huge + u + us + c + uc + flag + colour + int(level) + alias.tag + *cursor + limits::ceiling + weights[id % 4];
    sum += m(0, 1) + m[0][1] + m.moment(1) + m.grow() + (id > 99 ? m.countUpTo(0) : 0) + scaled(2) + step->size + packed.odd;
    sum += wholeCell.at(0) + (realCell.at(0) > 0);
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
        mix<<<32 / (block.x * block.y), block, 32 * sizeof(float)>>>(integers, reals, outcomes, -3, 2.5f);
        if (cudaDeviceSynchronize() != cudaSuccess) return 1;
        for (int n = 0; n < COUNT; ++n) {
            unsigned threads = 0;
            for (int id = 0; id < 32; ++id) threads |= unsigned(outcomes[n * 32 + id].truth) << id;
            std::printf("%u\n", threads);
        }
    }
}
#endif
