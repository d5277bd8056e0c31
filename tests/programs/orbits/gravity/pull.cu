#include "vec.cuh"

namespace orbits {

static __global__ void pullToCentre(Body* bodies, int count) {
    int index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index >= count)
        return;
    Body& body = bodies[index];
    auto force = body.place.scaled(-0.5);  // MARK:force
    body.speed.add(force);
}

void pull(Body* bodies, int count) {
    pullToCentre<<<(count + 127) / 128, 128>>>(bodies, count);
}

}  // namespace orbits
