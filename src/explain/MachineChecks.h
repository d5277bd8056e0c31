#pragma once

#include "model/Checkup.h"
#include "model/Installation.h"

/// The doctor's checks of a target. Each adds to the report, whose `machine` must be filled in.
namespace warpglass::explain {

constexpr std::string_view cudaGdbRemedy =
    "Install cuda-gdb, which is part of the CUDA toolkit, or name its path: "
    "under File > Preferences, or with --cuda-gdb. Recording and Find the Bug work without it.";

/// Sorts the debuggers so that the best one for the driver is first. Equally good ones keep their order.
void rankDebuggers(std::vector<CudaGdb>& debuggers, const std::optional<Release>& driver);

Finding interfaceOffFinding(const WindowsFacts& windows);

/// `chosenGpu` is an index or a UUID, or empty.
void checkGpus(Checkup& checkup, const std::string& chosenGpu);
void checkInstallation(Checkup& checkup, const Installation& installation);

} // namespace warpglass::explain
