#pragma once

#include "base/Progress.h"
#include "model/Activity.h"
#include "model/Launch.h"
#include "platform/EventLoop.h"
#include "platform/Files.h"

namespace warpglass::tools {

struct SanitizerSetup {
    Tool tool = Tool::Memcheck;
    std::string searchPath; ///< Where to look for compute-sanitizer.
    platform::Path log;
};

/// Gives the launch that runs a program under Compute Sanitizer, with the options that the installed version takes.
Result<Launch> underSanitizer(platform::EventLoop& loop, Supervisor& supervisor, const SanitizerSetup& setup,
                              Launch launch);

} // namespace warpglass::tools
