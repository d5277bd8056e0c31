#pragma once

#include "model/Finding.h"
#include "model/Gpu.h"
#include "model/Installation.h"

namespace warpglass::explain {

/// What forbids attaching to a process, and how to change that.
std::optional<Finding> whyNoAttach(const Tracee& tracee, const TraceRights& rights, Platform platform,
                                   const std::optional<Release>& cudaGdb);

/// How to let a debugger attach under this setting of Yama.
std::string yamaRemedy(int scope);

} // namespace warpglass::explain
