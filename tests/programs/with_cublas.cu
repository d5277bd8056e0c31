// A kernel that reads what cuBLAS has computed.
#include <cublas_v2.h>

__global__ void negate(float* x) {
    x[threadIdx.x] = -x[threadIdx.x];
}

int main() {
    const float numbers[4] = {1, 2, 3, 4}, factor = 2;
    float* x;
    cublasHandle_t blas;
    cudaMalloc(&x, sizeof numbers);
    cudaMemcpy(x, numbers, sizeof numbers, cudaMemcpyHostToDevice);
    cublasCreate(&blas);
    cublasSscal(blas, 4, &factor, x, 1);
    negate<<<1, 4>>>(x);
    return cudaDeviceSynchronize();
}
