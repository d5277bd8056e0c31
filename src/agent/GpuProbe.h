#pragma once

#include "core/Gpu.h"
#include "core/Launch.h"
#include "core/Progress.h"
#include "os/EventLoop.h"

namespace warpglass::agent {

/// The agent's flag that makes it print its GPUs and exit.
constexpr std::string_view listGpusFlag = "--list-gpus";

void printGpus();

/// The GPUs that a program with this environment would see. A second copy of the agent asks the driver,
/// so a driver that hangs or crashes takes no session with it.
Result<GpuList> probeGpus(os::EventLoop& loop, Supervisor& supervisor, const std::map<std::string, std::string>& env);

/// Starting the driver takes a noticeable part of a second, which a launch is spared when nothing suggests trouble.
bool mayLackGpu(const Launch& launch);

/// The value of `CUDA_VISIBLE_DEVICES` that leaves only the GPU with this index or UUID.
Result<std::string> chooseGpu(const GpuList& list, const std::string& wanted);

} // namespace warpglass::agent
