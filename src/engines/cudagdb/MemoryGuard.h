#pragma once

#include "engines/cudagdb/Inferior.h"
#include "engines/cudagdb/MiChannel.h"

namespace warpglass::cudagdb {

/// Keeps cuda-gdb from showing zeros in place of device memory.
///
/// The host has only a reserved, inaccessible range at a device pointer's address, and ptrace reads it as zeros.
/// cuda-gdb does that for `y[3]` in host code, and for any address that the GPU refuses. With those ranges declared
/// unreadable the read fails instead, while reads that name an address space go to the GPU as before.
class MemoryGuard {
public:
    MemoryGuard(MiChannel& channel, Inferior& inferior) : m_channel(channel), m_inferior(inferior) {}

    /// Declares the reserved ranges unreadable, which every read of a value needs. It does nothing if they already are.
    Status raise();
    /// Removes the declarations. The program must not run with them, because its mappings may change.
    Status lower();
    /// Returns the process's mapping at an address. While the guard is raised, that needs no new look at the process.
    Result<std::optional<platform::Mapping>> mappingAt(std::uint64_t address);

private:
    MiChannel& m_channel;
    Inferior& m_inferior;
    std::vector<platform::Mapping> m_mappings;
    bool m_raised = false;
};

} // namespace warpglass::cudagdb
