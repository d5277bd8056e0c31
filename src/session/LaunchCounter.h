#pragma once

#include "debugger/Types.h"

#include <map>
#include <unordered_map>

namespace warpglass::session {

/// Numbers the launches of each kernel from 1, as cuda-gdb announces them.
class LaunchCounter {
public:
    void count(const debugger::KernelLaunched& launch) { m_ordinals[launch.id] = ++m_totals[launch.name]; }

    /// 0 for a launch that was not announced.
    unsigned ordinalOf(KernelId kernel) const {
        const auto found = m_ordinals.find(kernel);
        return found == m_ordinals.end() ? 0 : found->second;
    }

private:
    std::map<std::string, unsigned> m_totals;
    std::unordered_map<KernelId, unsigned> m_ordinals;
};

} // namespace warpglass::session
