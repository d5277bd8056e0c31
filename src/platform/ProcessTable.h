#pragma once

#include "model/Installation.h"
#include "model/Remote.h"

/// What /proc tells of other processes.
namespace warpglass::platform {

/// Without the kernel's threads and ourselves.
std::vector<RunningProcess> listProcesses();

/// Nothing when there is no such process.
std::optional<Tracee> inspectProcess(int id);

/// Its children, their children and so on.
std::vector<int> descendantsOf(int id);
bool hasThreadNamed(int id, std::string_view name);
/// Whether SIGKILL has ended it, and nobody has yet waited for it.
bool liesKilled(int id);
/// Whether a SIGINT has been sent to it and not yet taken.
bool hasPendingInterrupt(int id);
/// Sends SIGURG to one thread. It does nothing unless that thread belongs to the process.
void sendUrgentSignal(int id, int thread);

struct Mapping {
    std::uint64_t start = 0;
    std::uint64_t end = 0;
    std::uint64_t offset = 0;
    std::string path;
    bool isReserved = false; ///< It has no file, and may not be touched. CUDA keeps device memory in such ranges.

    bool holds(std::uint64_t address) const { return start <= address && address < end; }
};

/// Takes the text of /proc/PID/maps.
std::vector<Mapping> parseMappings(std::string_view maps);
/// Whether an address is in ordinary memory of the process, and not in a range that belongs to a device.
bool isHostMemory(const std::vector<Mapping>& mappings, std::uint64_t address);

} // namespace warpglass::platform
