#pragma once

#include "engines/cudagdb/mi/Record.h"
#include "model/Launch.h"
#include "platform/Files.h"

namespace warpglass::cudagdb {

class MiChannel;

/// Debugs a program that a launcher starts. cuda-gdb runs `platform::seek`, which in the end becomes that program.
///
/// cuda-gdb's own `follow-fork-mode` takes the first child, which in a script is mostly `dirname` or the like. When it
/// holds all children, it loses their events and hangs.
class Follower {
public:
    /// What cuda-gdb is to start. A launch that follows nothing stays as it is.
    static Launch throughSeeker(Launch launch, const platform::Path& scratch);

    Follower(MiChannel& channel, std::string wanted, platform::Path scratch)
        : m_channel(channel), m_wanted(std::move(wanted)), m_scratch(std::move(scratch)) {}

    /// Call before the start.
    Status begin();

    /// Whether a `*stopped` is the seeker's own, after which the run is to go on.
    bool concerns(const mi::Value& stop) const;
    /// For such a stop: the program's file, once the seeker has become it.
    Result<std::optional<std::string>> examine(const mi::Value& stop);

    /// Empty unless it is still seeking.
    std::string whyNotFound() const;

private:
    MiChannel& m_channel;
    std::string m_wanted;
    platform::Path m_scratch;
    std::optional<std::string> m_catchpoint;
};

} // namespace warpglass::cudagdb
