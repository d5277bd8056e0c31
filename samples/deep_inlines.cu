// A fault below ten levels of inlined templates with long names. Build with -O3 -lineinfo.
template <typename Element, int Rows, int Columns> struct TileShape {};
template <typename Shape, typename Next> struct PipelineStage {};
using Stages = PipelineStage<TileShape<float, 128, 64>, PipelineStage<TileShape<double, 32, 8>, void>>;

template <typename Policy, int Depth>
struct Mainloop {
    static __device__ __forceinline__ float run(const float* data, long index) {
        return Mainloop<Policy, Depth - 1>::run(data, index) * 1.5f + Depth;  // MARK:level
    }
};

template <typename Policy>
struct Mainloop<Policy, 0> {
    static __device__ __forceinline__ float run(const float* data, long index) {
        return data[index];  // MARK:fault
    }
};

template <typename Policy>
__global__ void compute(const float* data, float* out, long stride) {
    out[threadIdx.x] = Mainloop<Policy, 9>::run(data, threadIdx.x * stride);  // MARK:call
}

int main() {
    float* data;
    cudaMalloc(&data, 32 * sizeof(float));
    compute<Stages><<<1, 32>>>(nullptr, data, 1);
    return cudaDeviceSynchronize() != cudaSuccess;
}
