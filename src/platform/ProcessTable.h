#pragma once

#include "model/Installation.h"
#include "model/Remote.h"

/// What /proc tells of other processes.
namespace warpglass::platform {

/// Lists all processes except kernel threads and this one.
std::vector<RunningProcess> listProcesses();

/// Returns what decides whether a process can be attached to, or nothing when there is no such process.
std::optional<Tracee> inspectProcess(int id);

/// Returns the ids of a process's children, their children and so on.
std::vector<int> descendantsOf(int id);
/// Returns the processes whose descriptor `theirs` is an end of the same pipe as our descriptor `ours`.
std::vector<int> holdersOfPipe(int ours, int theirs);
/// Counts the processes that its parent has started before it and still has. On Windows it gives 0.
unsigned olderSiblingsOf(int id);
bool hasThreadNamed(int id, std::string_view name);
/// Returns true when SIGKILL has ended the process and it is still a zombie.
bool isKilledZombie(int id);
/// Returns true when the process has ended, or has been sent SIGKILL.
bool isDeadOrDying(int id);
/// Returns true when a SIGINT has been sent to the process but not yet delivered.
bool hasPendingInterrupt(int id);
/// Sends SIGURG to one thread. It does nothing unless that thread belongs to the process.
void sendUrgentSignal(int id, int thread);

/// Reads the memory of a process that this one may trace. Returns nothing unless all of it can be read.
std::optional<std::string> readMemoryOf(int id, std::uint64_t address, std::uint64_t size);

struct Mapping {
    std::uint64_t start = 0;
    std::uint64_t end = 0;
    std::uint64_t offset = 0;
    std::string path;
    bool isReserved = false; ///< The range has no file and no access rights. CUDA keeps device memory in such ranges.

    bool holds(std::uint64_t address) const { return start <= address && address < end; }
};

/// Parses the text of /proc/PID/maps.
std::vector<Mapping> parseMappings(std::string_view maps);
/// Whether an address is in ordinary memory of the process, and not in a range that belongs to a device.
bool isHostMemory(const std::vector<Mapping>& mappings, std::uint64_t address);

} // namespace warpglass::platform
