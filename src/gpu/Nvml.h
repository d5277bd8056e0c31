#pragma once

#include "model/Gpu.h"

#include <cstdint>

namespace warpglass::gpu {

/// Lists every GPU of the machine as NVIDIA's management library sees it, in NVML's order and with no mode yet.
GpuList listNvmlGpus();

/// Returns the free memory, in bytes, of the GPU whose bus id ends in `busId`.
std::optional<std::uint64_t> freeMemory(std::string_view busId);

} // namespace warpglass::gpu
