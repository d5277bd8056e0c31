#include "control/ParentGrids.h"

#include <utility>

namespace warpglass::control {
namespace {

constexpr int mostHalts = 32;
/// A large parent comes back to its first line with every wave of blocks, and each halt of a full GPU is slow.
constexpr int costOfFruitlessHalt = 11;

} // namespace

Status ParentGrids::watch(const std::vector<std::string>& symbols) {
    if (m_haltsLeft || symbols.empty())
        return Done{};
    m_haltsLeft = mostHalts;
    WG_TRY(entries, m_debuggee.breakpoints().insertUnlisted(symbols));
    m_entries = std::move(entries);
    return Done{};
}

Status ParentGrids::noteBreakpointHalt(const Halt& halt) {
    if (m_entries.empty())
        return Done{};
    auto& breakpoints = m_debuggee.breakpoints();
    const auto known = m_atLaunch.size();
    if (halt.selection.gpu) {
        WG_TRY(entries, breakpoints.addressesOf(m_entries));
        WG_TRY(warps, m_reader.gpu().allWarps());
        for (const auto& warp : *warps) {
            if (!entries.contains(warp.pc) || m_atLaunch.contains(warp.kernel) ||
                m_atLaunch.size() >= inspect::mostGridsRead)
                continue;
            WG_TRY(arguments, inspect::argumentsIn(m_reader, warp));
            if (arguments)
                m_atLaunch[warp.kernel] = std::move(*arguments);
        }
    }
    if (m_entries.contains(halt.breakpoint))
        *m_haltsLeft -= m_atLaunch.size() > known || !halt.selection.gpu ? 1 : costOfFruitlessHalt;
    if (*m_haltsLeft > 0)
        return Done{};
    for (const auto number : std::exchange(m_entries, {}))
        WG_CHECK(breakpoints.remove(number));
    return Done{};
}

} // namespace warpglass::control
