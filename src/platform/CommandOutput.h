#pragma once

#include "base/Progress.h"
#include "platform/EventLoop.h"
#include "platform/Process.h"

namespace warpglass::platform {

struct Captured {
    std::string output; ///< Both streams, up to 1 MiB.
    bool timedOut = false;
    bool succeeded = false; ///< It exited with status 0. Known only with `Until::Exit`.
};

/// A process that has used the GPU's driver is slow to exit once its output has ended.
enum class Until { EndOfOutput, Exit };

/// Runs the commands side by side to their ends, turning the loop meanwhile. One that cannot start says why as its
/// output.
Result<std::vector<Captured>> capture(EventLoop& loop, Supervisor& supervisor, const std::vector<Command>& commands,
                                      std::chrono::seconds patience, Until until = Until::EndOfOutput);

} // namespace warpglass::platform
