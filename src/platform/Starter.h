#pragma once

#include "model/Launch.h"
#include "platform/Files.h"

/// The starter is the agent's own executable, run with `startFlag` to execute the program with exactly its arguments,
/// environment and descriptors.
///
/// cuda-gdb cannot do that by itself. It starts programs through a shell, which expands `$(…)` in arguments and drops
/// or resets some variables. Its `set environment` trims values, and applies `LD_PRELOAD` to that shell too.
namespace warpglass::platform {

constexpr auto startFlag = "--start";

/// Writes the launch into a file in the private folder, and returns the command that runs the starter on that file.
/// With no `terminal`, the starter replaces itself with the program, as cuda-gdb's `exec-wrapper` must.
/// With one, it runs the program on that terminal as its child, and exits with the program's status.
Result<std::vector<std::string>> starterCommand(const Launch& launch, const Path& folder,
                                                const std::string& terminal = {});

/// The starter's `main`.
int runStarter(const Path& file);

} // namespace warpglass::platform
