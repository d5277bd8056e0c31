#pragma once

#include "agent/Machine.h"
#include "model/Checkup.h"

namespace warpglass::agent {

/// Debugs the self-test's kernels with the launch's GPU and variables, and adds what came of it to the report.
Status addSelfTest(Checkup& checkup, Machine& machine, Launch launch, const std::string& cudaGdb);

} // namespace warpglass::agent
