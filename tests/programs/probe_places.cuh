#pragma once

template <typename T>
__device__ T twice(T value) {
    return value + value;  // MARK:template
}

__device__ __forceinline__ int clipped(int value, int most) {
    int excess = value - most;
    return excess > 0 ? most : value;  // MARK:inlined
}
