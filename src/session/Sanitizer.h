#pragma once

#include "core/Activity.h"
#include "core/Launch.h"
#include "core/Progress.h"
#include "os/EventLoop.h"
#include "os/Files.h"

namespace warpglass::session {

struct SanitizerSetup {
    Tool tool = Tool::Memcheck;
    std::string searchPath; ///< Where to look for compute-sanitizer.
    os::Path log;
};

/// Gives the launch that runs a program under Compute Sanitizer, with the options that the installed version takes.
Result<Launch> underSanitizer(os::EventLoop& loop, Supervisor& supervisor, const SanitizerSetup& setup, Launch launch);

} // namespace warpglass::session
