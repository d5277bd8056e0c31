#pragma once

#include "debugger/MiChannel.h"
#include "debugger/Types.h"
#include "os/Files.h"

#include <set>

namespace warpglass::debugger {

class Modules;
class Threads;

/// Finds the 64-bit variables of which the GPU has only one half left.
///
/// After a variable's last use, ptxas may give away one of its two registers before the other. cuda-gdb then reads the
/// one that is left together with its neighbour, and gives that as the value.
class TornVariables {
public:
    TornVariables(MiChannel& channel, const Threads& threads, Modules& modules)
        : m_channel(channel), m_threads(threads), m_modules(modules) {}

    /// Those of the expressions that use one, in a frame on the GPU. Unless that is the selected frame, `toLane` is
    /// the command that leads to its thread, and the selection is put back.
    Result<std::set<std::string>> usersAmong(const std::vector<std::string>& expressions, const Frame& frame,
                                             const std::string& toLane = {});
    /// Whether any variable could be one.
    Result<bool> mayBeIn(const Frame& frame);

private:
    struct Known {
        std::set<unsigned> registers;
        std::map<std::string, bool> isTorn; ///< By name.
    };

    Result<Known*> knownAt(const Frame& frame);
    Status learn(Known& known, std::set<std::string> names, const Frame& frame, const std::string& toLane);

    MiChannel& m_channel;
    const Threads& m_threads;
    Modules& m_modules;
    std::map<std::tuple<os::Path, std::uint64_t, std::string>, Known> m_known; ///< By module, address and function.
};

} // namespace warpglass::debugger
