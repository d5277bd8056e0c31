#pragma once

#include "gpu/CudaDriver.h"

/// From what NVML and the CUDA driver each say to one list of GPUs with their modes.
namespace warpglass::gpu {

struct Sightings {
    Platform platform = Platform::Linux;
    CudaView cuda;
    GpuList nvml;
    std::optional<std::string> visibleDevices; ///< `CUDA_VISIBLE_DEVICES`, for when CUDA cannot be asked.
    std::optional<WindowsFacts> windows;
};

/// A pure function.
GpuList classify(const Sightings& sightings);

/// Adds what Windows knows of the same machine to what is seen in WSL. A pure function.
GpuList withHostView(GpuList wsl, const GpuList& host);

/// Where we run.
Platform ownPlatform();

/// Asks both libraries, so call it in a process of its own.
GpuList surveyGpus();

/// "0000:3b:00.0" from NVML's "00000000:3B:00.0" and the like; empty for what is no bus id.
std::string normalBusId(std::string_view busId);

/// The GPU at a bus id that may lack its domain, as cuda-gdb's do. Null unless exactly one is there.
const Gpu* findByBusId(const GpuList& list, std::string_view busId);

} // namespace warpglass::gpu
