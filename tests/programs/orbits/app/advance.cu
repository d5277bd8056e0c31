#include "vec.cuh"

namespace orbits {
namespace {

template <typename Real>
__global__ void move(Body* bodies, int count, Real time) {
    for (int index = blockIdx.x * blockDim.x + threadIdx.x; index < count; index += gridDim.x * blockDim.x)
        bodies[index].place.add(bodies[index].speed.scaled(time));  // MARK:move
}

}  // namespace

void advance(Body* bodies, int count, double time) {
    move<<<4, 64>>>(bodies, count, time);
}

}  // namespace orbits
