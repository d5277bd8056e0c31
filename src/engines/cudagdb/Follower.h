#pragma once

#include "engines/cudagdb/MiChannel.h"
#include "engines/cudagdb/mi/Record.h"
#include "model/Launch.h"
#include "platform/Files.h"

namespace warpglass::cudagdb {

/// Debugs a program that a launcher starts. cuda-gdb runs the seeker, `platform::seek`, which runs the launcher and
/// then replaces itself with the wanted program by `exec`.
///
/// cuda-gdb's own `follow-fork-mode` takes the first child, which in a script is mostly `dirname` or the like. When it
/// holds all children, it loses their events and hangs.
class Follower {
public:
    /// Returns the launch that cuda-gdb is to start. A launch with no child to follow is returned unchanged.
    static Launch throughSeeker(Launch launch, const platform::Path& scratch);

    Follower(MiChannel& channel, std::string wanted, platform::Path scratch)
        : m_channel(channel), m_wanted(std::move(wanted)), m_scratch(std::move(scratch)) {}

    /// Sets a catchpoint for the seeker's `exec`, if there is a child to follow. The program must not have started.
    Status catchExec();

    /// Whether a `*stopped` record comes from the seeker, in which case the run is to be resumed.
    bool isSeekerStop(const mi::Value& stop) const;
    /// If the seeker's stop is its `exec`, deletes the catchpoint and returns the path of the new program.
    Result<std::optional<std::string>> takeProgram(const mi::Value& stop);

    /// Explains that the wanted program has not started. It is empty if it has, or if no child is followed.
    std::string whyNotFound() const;

private:
    MiChannel& m_channel;
    std::string m_wanted;
    platform::Path m_scratch;
    std::optional<std::string> m_catchpoint;
};

} // namespace warpglass::cudagdb
