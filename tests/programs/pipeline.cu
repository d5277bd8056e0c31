// Thrust fills a vector. A graph then scales it with cuBLAS, clips it, and sums it with CUB.
#include <cstdio>
#include <cub/cub.cuh>
#include <cublas_v2.h>
#include <thrust/device_vector.h>
#include <thrust/tabulate.h>

struct Ramp {
    float slope;
    __device__ float operator()(long index) const {
        float height = slope * index;
        return height;  // MARK:ramp
    }
};

__global__ void clip(float* values, float most) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    values[i] = fminf(values[i], most);  // MARK:clip
}

int main() {
    const int count = 4096;
    const float factor = 2;
    thrust::device_vector<float> values(count), sum(1);
    thrust::tabulate(values.begin(), values.end(), Ramp{0.25f});
    float* data = values.data().get();
    size_t bytes = 0;
    cub::DeviceReduce::Sum(nullptr, bytes, data, sum.data().get(), count);
    thrust::device_vector<char> room(bytes);

    cudaStream_t stream;
    cublasHandle_t blas;
    cudaGraph_t graph;
    cudaGraphExec_t ready;
    cudaStreamCreate(&stream);
    cublasCreate(&blas);
    cublasSetStream(blas, stream);
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed);
    cublasSscal(blas, count, &factor, data, 1);
    clip<<<count / 256, 256, 0, stream>>>(data, 1);
    cub::DeviceReduce::Sum(room.data().get(), bytes, data, sum.data().get(), count, stream);
    cudaStreamEndCapture(stream, &graph);
    cudaGraphInstantiate(&ready, graph);
    cudaGraphLaunch(ready, stream);
    cudaError_t status = cudaStreamSynchronize(stream);
    std::puts(cudaGetErrorName(status));  // MARK:done
}
