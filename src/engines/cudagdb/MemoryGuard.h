#pragma once

#include "base/Result.h"
#include "engines/cudagdb/Inferior.h"

namespace warpglass::cudagdb {

class MiChannel;

/// Keeps cuda-gdb from passing off zeros as device memory.
///
/// The host has only a reserved, inaccessible range at a device pointer's address, and ptrace reads it as zeros.
/// cuda-gdb does that for `y[3]` in host code, and for any address that the GPU refuses. With those ranges declared
/// unreadable the read fails instead, while reads that name an address space go to the GPU as before.
class MemoryGuard {
public:
    MemoryGuard(MiChannel& channel, Inferior& inferior) : m_channel(channel), m_inferior(inferior) {}

    /// Call before reading values. It costs nothing when the guard is up already.
    Status raise();
    /// Call before the program runs, as its mappings may change.
    Status lower();

private:
    MiChannel& m_channel;
    Inferior& m_inferior;
    bool m_raised = false;
};

} // namespace warpglass::cudagdb
