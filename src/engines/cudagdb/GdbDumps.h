#pragma once

#include "engines/cudagdb/GdbReader.h"
#include "model/Halt.h"

namespace warpglass::cudagdb {

/// Opens and writes GPU core dumps.
class GdbDumps {
public:
    GdbDumps(MiChannel& channel, GdbThreads& threads, MemoryGuard& guard, platform::Path scratch)
        : m_channel(channel), m_threads(threads), m_guard(guard), m_scratch(std::move(scratch)) {}

    /// The dump must have passed `binary::checkDump`.
    Result<Halt> open(const platform::Path& dump);
    Status save(const platform::Path& destination);

private:
    MiChannel& m_channel;
    GdbThreads& m_threads;
    MemoryGuard& m_guard;
    platform::Path m_scratch;
};

} // namespace warpglass::cudagdb
