#pragma once

#include <string_view>

namespace warpglass::agent {

/// The agent's flag that makes it the program which the doctor's self-test debugs.
constexpr std::string_view selfTestFlag = "--self-test";

/// Launches the kernels from `kernels/`. Says on standard output what went wrong, and returns the exit status.
int runSelfTestKernels();

} // namespace warpglass::agent
