#pragma once

#include "model/Gpu.h"

#include <cstdint>

namespace warpglass::gpu {

/// Every GPU of the machine as NVIDIA's management library sees it, in its own order and with no mode yet.
GpuList listNvmlGpus();

/// In bytes, on the GPU whose bus id ends so.
std::optional<std::uint64_t> freeMemory(std::string_view busId);

} // namespace warpglass::gpu
