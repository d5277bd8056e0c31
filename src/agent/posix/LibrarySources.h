#pragma once

#include "agent/Agent.h"

#include <set>

namespace warpglass::agent {

/// Lists the sources that the line tables of a program's own file name.
std::set<std::string> sourcesOfExecutable(const Launch& launch);

/// Lists the sources of the shared libraries that a program links to and that were built with debug information. The
/// program is not run.
Result<std::set<std::string>> sourcesOfLibraries(Agent& agent, const Launch& launch);

} // namespace warpglass::agent
