#pragma once

#include "core/Result.h"
#include "mi/Record.h"

#include <map>
#include <optional>
#include <set>

namespace warpglass::debugger {

class MiChannel;

/// Holds all that a launcher starts, until one of those processes becomes the program that is wanted.
///
/// cuda-gdb's own `follow-fork-mode` takes the first child, which in a script is mostly `dirname` or the like.
class Follower {
public:
    /// With no name, it does nothing.
    Follower(MiChannel& channel, std::string wanted) : m_channel(channel), m_wanted(std::move(wanted)) {}

    /// Call before the launcher starts.
    Status begin();
    bool isSeeking() const { return m_catchpoint.has_value(); }

    void note(const std::string& notification, const mi::Value& results);

    /// Whether cuda-gdb means the launcher by this id or, once it is found, the program.
    bool isOfTheProgram(const std::string& group) const { return m_wanted.empty() || group == m_program; }

    struct Found {
        int processId = 0;
        std::string program;
    };

    /// Whether a `*stopped` is only of some process that has ended or become another program.
    bool concerns(const mi::Value& stop) const;
    /// For such a stop. When that process is the one, all others are let go. `resume` is to be called next.
    Result<std::optional<Found>> examine(const mi::Value& stop);
    Status resume();

    /// Empty unless it is still seeking.
    std::string whyNotFound() const;

private:
    Status keepOnly(const std::string& group);

    MiChannel& m_channel;
    std::string m_wanted;
    std::string m_program = "i1";
    std::optional<std::string> m_catchpoint;
    std::map<std::string, int> m_processes;       ///< By cuda-gdb's "i2"; 0 once it has ended.
    std::map<std::string, std::string> m_threads; ///< With their processes.
    std::set<std::string> m_seen;
};

} // namespace warpglass::debugger
