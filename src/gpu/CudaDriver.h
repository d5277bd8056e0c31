#pragma once

#include "base/Release.h"
#include "model/Gpu.h"
#include "platform/SharedLibrary.h"

namespace warpglass::gpu {

platform::SharedLibrary loadCudaDriver();
std::string errorName(const platform::SharedLibrary& driver, int status);

/// Converts the driver's version number: 13000 gives 13.0.
inline Release cudaRelease(int version) {
    return {version / 1000, version % 1000 / 10};
}

/// The GPUs that this process may use, in CUDA's order and with no mode yet.
struct CudaView {
    GpuList list;
    bool started = false;
};

/// This starts the driver, which creates threads and reads the environment only once, so it needs its own process.
CudaView listCudaGpus();

} // namespace warpglass::gpu
