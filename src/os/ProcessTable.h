#pragma once

#include "core/Installation.h"
#include "core/Remote.h"

/// What /proc tells of other processes.
namespace warpglass::os {

/// Without the kernel's threads and ourselves.
std::vector<RunningProcess> listProcesses();

/// Nothing when there is no such process.
std::optional<Tracee> inspectProcess(int id);

/// Whether SIGKILL has ended it, and nobody has yet waited for it.
bool liesKilled(int id);
/// Whether a SIGINT has been sent to it and not yet taken.
bool hasPendingInterrupt(int id);

} // namespace warpglass::os
