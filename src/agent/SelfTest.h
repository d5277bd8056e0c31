#pragma once

#include "agent/Machine.h"
#include "model/Checkup.h"

namespace warpglass::agent {

/// The agent's flag that makes it the program which the doctor's self-test debugs.
constexpr std::string_view selfTestFlag = "--self-test";

/// Launches the kernels from `kernels/`. Prints any failure to standard output, and returns the exit status.
int runSelfTestKernels();

/// Debugs the self-test's kernels with the launch's GPU and environment, and adds the outcome to the checkup.
Status addSelfTest(Checkup& checkup, Machine& machine, Launch launch, const std::string& cudaGdb);

} // namespace warpglass::agent
