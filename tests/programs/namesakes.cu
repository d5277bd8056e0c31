// Variables on the host and on the GPU that share a name, or whose symbols nvcc renames.
namespace gpu {
__device__ int count;
static __device__ int inner;
}  // namespace gpu

int count = 7;
static __device__ int own;

__global__ void touch() {
    gpu::count = ++own + ++gpu::inner;
}

int main(int argc, char**) {
    static int inner = 3;
    if (argc > 100) touch<<<1, 1>>>();
    return count + inner;  // MARK:end
}
