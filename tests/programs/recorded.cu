// Kernels for the tests of recordings, which kernel_host launches.
__device__ __forceinline__ int doubled(int value) {
    int twice = 2 * value;  // MARK:inlined
    return twice;
}

// Each thread reads what the thread at the other end of the block has written.
extern "C" __global__ void mirror(const int* in, int* out, int synchronizes) {
    __shared__ int row[64];
    extern __shared__ short spare[];
    int own = in[blockIdx.x * 64 + threadIdx.x];  // MARK:load
    row[threadIdx.x] = doubled(own);  // MARK:share
    spare[threadIdx.x] = 7;
    if (synchronizes) __syncthreads();
    int other = row[63 - threadIdx.x];  // MARK:mirrored
    atomicAdd(out, other);  // MARK:atomic
    out[1 + blockIdx.x * 64 + threadIdx.x] += other;  // MARK:result
}

extern "C" __global__ void count(int* out, int rounds) {
    int start = 10 * threadIdx.x;
    int sum = start;
    for (int round = 0; round < rounds; ++round) {
        sum += round;  // MARK:round
    }
    out[threadIdx.x] = sum + start;  // MARK:counted
}

extern "C" __global__ void wait(volatile int* flag) {
    if (blockIdx.x == gridDim.x - 1 && threadIdx.x == 37) {
        while (*flag == 0) {}  // MARK:spin
    }
    __syncthreads();  // MARK:barrier
    flag[1] = 1;
}

extern "C" __global__ void blend(const float* a, const float* b, float* out) {
    float product = a[threadIdx.x] * b[threadIdx.x];
    out[threadIdx.x] = product / 3 + a[threadIdx.x];  // MARK:blend
}

__device__ int triangle(int n) {
    if (n == 0)
        return 0;  // MARK:bottom
    int below = triangle(n - 1);
    return below + n;  // MARK:unwound
}

extern "C" __global__ void recurse(int* out) {
    out[threadIdx.x] = triangle(threadIdx.x % 4);
}

extern "C" __global__ void tally(const int* in, int* out) {
    __shared__ int flag;
    int total = 0;
    int turns = 0;
    for (int k = 0; k < 4; ++k) {
        total += 3 * in[k];  // MARK:weighted
        ++turns;
    }
    int kept = total;  // MARK:kept
    {
        int turns = 50 + threadIdx.x;
        out[64 + threadIdx.x] = turns;
    }
    if (threadIdx.x == 40) flag = 256;  // MARK:whole
    __syncthreads();
    if (threadIdx.x == 41) reinterpret_cast<char*>(&flag)[2] = 1;  // MARK:part
    __syncthreads();
    out[threadIdx.x] = kept + turns + flag;  // MARK:tallied
}

extern "C" __global__ void compound(double* out) {
    double rate = threadIdx.x;
    double grown = 100 * exp(rate);  // MARK:grown
    double other = 2 * __shfl_xor_sync(~0U, grown, 1);  // MARK:swapped
    out[threadIdx.x] = other;  // MARK:compounded
}

__device__ __noinline__ int atMost(int value, int limit) { return value < limit ? value : limit; }

extern "C" __global__ void average(const float* in, float* out, int count) {
    int last = atMost(threadIdx.x + 8, count);
    float sum = in[0] + in[1];
    float mean = sum / count;  // MARK:divided
    out[threadIdx.x] = mean + last;  // MARK:averaged
}

struct Point {
    float x, y;
};
struct Cloud {
    int count;
    const Point* points;
};
__constant__ float gains[4] = {1, 2, 3, 4};

__device__ __noinline__ float before(const float* middle) { return middle[-1]; }

extern "C" __global__ void gather(const float* in, float* out) {
    __shared__ Point grid[2][4];
    __shared__ float later[100], partly[100];
    extern __shared__ float extra[];
    const unsigned t = threadIdx.x;
    const Cloud cloud = {4, reinterpret_cast<const Point*>(in)};
    grid[t / 4][t % 4].y = in[t];
    extra[t] = 5;
    partly[90 + t] = 6;
    __syncthreads();
    float fromGrid = grid[1][2].y;
    float fromExtra = extra[t + 1];
    float fromConstant = gains[t % 2 + 2];
    float fromMember = cloud.points[t + 1].y;
    float fromCall = before(in + 4);
    float fromLibrary = __ldg(&in[t + 5]);
    const float* second = in + 8;
    float fromFirst = in[t + 8];
    double twoAtOnce = reinterpret_cast<const double*>(in)[t + 1];
    out[t] = fromGrid + fromExtra + fromConstant + fromMember + fromCall + fromLibrary + fromFirst + twoAtOnce;  // MARK:gathered
    later[t] = second[t];
    out[t] += later[t] + partly[90 + t];
}

// Its symbol tells the types of its parameters, so they are known without -G.
__global__ void reverse(const float* in, float* out) {
    out[threadIdx.x] = 2 * in[31 - threadIdx.x];  // MARK:reversed
}
