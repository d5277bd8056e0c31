#pragma once

#include "model/Finding.h"
#include "model/Gpu.h"
#include "model/Installation.h"

namespace warpglass::explain {

/// Returns the reason why a process cannot be attached to, if there is one, with its remedy.
std::optional<Finding> whyNoAttach(const Tracee& tracee, const TraceRights& rights, Platform platform,
                                   const std::optional<Release>& cudaGdb);

/// Tells the user how to allow attaching, given the current value of Yama's `ptrace_scope`.
std::string yamaRemedy(int scope);

} // namespace warpglass::explain
