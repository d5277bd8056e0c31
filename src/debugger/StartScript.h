#pragma once

#include "core/Launch.h"

namespace warpglass::debugger {

/// A shell script that becomes the program, with exactly its arguments and environment.
///
/// cuda-gdb starts programs through a shell that expands `$(…)` in arguments, and backquotes in the program's path.
/// `set environment` trims values, and applies `LD_PRELOAD` to that shell too. Here every word is quoted by us.
std::string startScript(const Launch& launch);

} // namespace warpglass::debugger
