#pragma once

#include "model/Gpu.h"

/// How a process that has asked the driver for its GPUs tells the one that started it.
namespace warpglass::protocol {

std::string frameGpus(const GpuList& gpus);

/// Passes over what the driver may have printed first. Nothing when the report is missing or cut short.
std::optional<GpuList> findGpus(std::string_view output);

} // namespace warpglass::protocol
