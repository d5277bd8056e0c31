#pragma once

#include "base/Release.h"
#include "model/Gpu.h"
#include "platform/SharedLibrary.h"

namespace warpglass::gpu {

platform::SharedLibrary loadCudaDriver();
std::string errorName(const platform::SharedLibrary& driver, int status);

/// 13.0 from the driver's 13000.
inline Release cudaRelease(int version) {
    return {version / 1000, version % 1000 / 10};
}

/// The GPUs that this process may use, in CUDA's order and with no mode yet.
struct CudaView {
    GpuList list;
    bool started = false;
};

/// The driver starts threads and reads the environment once and for all, so call this in a process of its own.
CudaView listCudaGpus();

} // namespace warpglass::gpu
