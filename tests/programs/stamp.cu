// A module for driver_user to load. With -DREPLACEMENT it has a variable by which it can be told from the original.
#ifdef REPLACEMENT
__device__ int replacementMarker;
#endif

extern "C" __global__ void stamp(char tag, int* out, int step) {
    int value = tag + step * 100 + threadIdx.x;
    out[threadIdx.x] = value;  // MARK:store
}
