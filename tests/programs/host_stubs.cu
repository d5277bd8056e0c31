// Device code for which the host has a stand-in that lacks its variables. The first line must stay a comment.
namespace geometry {
struct Span {
    int* data;
};

template <typename T>
__global__ void number(Span span) {
    int i = threadIdx.x;  // MARK:first
    span.data[i] = i;  // MARK:template
}
}  // namespace geometry

template <typename Body>
__global__ void each(Body body) {
    body(threadIdx.x);
}

__host__ __device__ int next(int value) {
    return value + 1;  // MARK:both
}

int main() {
    int* out = nullptr;
    cudaMalloc(&out, 64 * sizeof(int));
    geometry::number<int><<<1, 32>>>({out});
    each<<<1, 64>>>([=] __device__(int i) {
        out[i] = next(i);  // MARK:lambda
    });
    cudaDeviceSynchronize();
    return next(-1);  // MARK:end
}
