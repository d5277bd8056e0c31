// Loops, branches, templates, inlined functions and stores, for probes to go into.
#include "probe_places.cuh"

__global__ void loops(int* out, int rounds) {
    int me = threadIdx.x;
    int total = me;
    for (int round = 0; round < rounds + me % 3; ++round) {  // MARK:for
        total += round;  // MARK:round
        if (round % 2 == 1)
            total *= 3;
        else
            total -= 1;  // MARK:else
    }
    // MARK:blank
    int late;
    if (me % 2 == 0)  // MARK:after
        late = total + 1;
    out[me] = total;  // MARK:partly
    if (me % 2 == 0) {
        int spare = total;  // MARK:outer
        int total = late + spare;
        out[me] = total;  // MARK:inner
    }
}

// MARK:between

struct Counter {
    int step;
    __device__ int advance(int from) const {
        return from + step;  // MARK:method
    }
};

__global__ void calls(int* out) {
    int me = threadIdx.x;
    Counter counter{me * 2};
    int first = twice(me);
    float second = twice(me * 0.25f);
    int third = clipped(me, 5);
    int fourth = clipped(me + 100, 110);
    out[me] = first + second + third + fourth + counter.advance(1);
}

__global__ void stores(int* words, float4* vectors, unsigned char* bytes) {
    __shared__ int slots[64];
    int me = blockIdx.x * blockDim.x + threadIdx.x;
    slots[threadIdx.x] = me + 1000;  // MARK:shared
    __syncthreads();
    atomicAdd(&words[0], me + 1);
    vectors[me] = make_float4(me, 1, 2, slots[63 - threadIdx.x]);  // MARK:vector
    bytes[me] = me + 7;  // MARK:byte
}
