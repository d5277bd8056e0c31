#pragma once

namespace orbits {

template <typename Real, int Size>
struct Vec {
    Real at[Size];

    __host__ __device__ Vec scaled(Real factor) const {
        Vec result;
        for (int axis = 0; axis < Size; ++axis)
            result.at[axis] = at[axis] * factor;
        return result;  // MARK:scaled
    }

    __host__ __device__ void add(const Vec& other) {
        for (int axis = 0; axis < Size; ++axis)
            at[axis] += other.at[axis];
    }
};

struct Body {
    Vec<double, 3> place;
    Vec<double, 3> speed;
};

void pull(Body* bodies, int count);
void advance(Body* bodies, int count, double time);

}  // namespace orbits
