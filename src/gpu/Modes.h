#pragma once

#include "gpu/CudaDriver.h"

/// Merges the reports of NVML and the CUDA driver into one list of GPUs with their modes.
namespace warpglass::gpu {

struct DriverViews {
    Platform platform = Platform::Linux;
    CudaView cuda;
    GpuList nvml;
    std::optional<std::string> visibleDevices; ///< `CUDA_VISIBLE_DEVICES`, used if CUDA does not start.
    std::optional<WindowsFacts> windows;
};

/// Merges the reports and decides each GPU's mode, without reading anything from the machine.
GpuList classify(const DriverViews& views);

/// Adds what Windows knows about the machine's GPUs to the list that was made in WSL.
GpuList withHostView(GpuList wsl, const GpuList& host);

Platform ownPlatform();

/// Queries NVML and the CUDA driver. Like `listCudaGpus`, it needs a process of its own.
GpuList surveyGpus();

/// Converts a bus id such as NVML's "00000000:3B:00.0" to "0000:3b:00.0". Any other text gives an empty string.
std::string normalBusId(std::string_view busId);

/// Finds a GPU by a bus id that may lack its domain, as cuda-gdb's do. Returns null unless exactly one matches.
const Gpu* findByBusId(const GpuList& list, std::string_view busId);

} // namespace warpglass::gpu
