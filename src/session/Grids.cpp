#include "session/Grids.h"

#include "core/Text.h"

#include <algorithm>
#include <bit>

namespace warpglass::session {
namespace {

constexpr int mostHalts = 32;
/// A large parent comes back to its first line with every wave of blocks, and each halt of a full GPU is slow.
constexpr int costOfFruitlessHalt = 11;
constexpr std::size_t mostRead = 256;

Result<std::optional<std::vector<Variable>>> argumentsIn(debugger::Debugger& debugger, const debugger::Warp& warp) {
    return debugger.lanes().kernelArguments(warp.slot, static_cast<unsigned>(std::countr_zero(warp.active)));
}

} // namespace

Status Grids::watchParents(const std::vector<std::string>& symbols) {
    if (m_haltsLeft || symbols.empty())
        return Done{};
    m_haltsLeft = mostHalts;
    WG_TRY(entries, m_debugger.breakpoints().insertUnlisted(symbols));
    m_entries = std::move(entries);
    return Done{};
}

Status Grids::noteArrivals(const debugger::Halt& halt) {
    if (m_entries.empty())
        return Done{};
    auto& breakpoints = m_debugger.breakpoints();
    const auto known = m_atLaunch.size();
    if (halt.selection.gpu) {
        WG_TRY(entries, breakpoints.addressesOf(m_entries));
        WG_TRY(warps, m_debugger.gpu().allWarps());
        for (const auto& warp : *warps) {
            if (!entries.contains(warp.pc) || m_atLaunch.contains(warp.kernel) || m_atLaunch.size() >= mostRead)
                continue;
            WG_TRY(arguments, argumentsIn(m_debugger, warp));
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

Result<std::vector<Grid>> Grids::list() {
    WG_TRY(kernels, m_debugger.gpu().kernels());
    std::sort(kernels.begin(), kernels.end(), [](const Kernel& a, const Kernel& b) { return a.id < b.id; });
    std::vector<Grid> grids;
    for (const auto& kernel : kernels) {
        WG_TRY(grid, describe(kernel, grids.size() < mostRead));
        WG_TRY(progress,
               kernel.resident && grids.size() < mostRead ? m_debugger.gpu().progressOf(kernel) : GridProgress{});
        grid.progress = progress;
        grids.push_back(std::move(grid));
    }
    return grids;
}

Result<Grid> Grids::describe(const Kernel& kernel, bool mayRead) {
    if (const auto noted = m_atLaunch.find(kernel.id); noted != m_atLaunch.end())
        return Grid{kernel, noted->second};
    const auto asGrid = [&](const Result<std::optional<std::vector<Variable>>>& read) -> Result<Grid> {
        WG_CHECK(read);
        return *read ? Grid{kernel, **read} : Grid{.kernel = kernel, .unread = "Its threads are only just starting."};
    };
    if (const auto& seat = m_debugger.threads().selection().gpu; seat && seat->thread.kernel == kernel.id)
        return asGrid(m_debugger.lanes().kernelArguments(seat->slot, seat->lane));
    if (kernel.resident && !mayRead)
        return Grid{.kernel = kernel, .unread = concat("Past ", mostRead, " grids, only the focused one is read.")};
    if (kernel.resident) {
        WG_TRY(warps, m_debugger.gpu().allWarps());
        const auto warp =
            std::find_if(warps->begin(), warps->end(), [&](const auto& each) { return each.kernel == kernel.id; });
        if (warp != warps->end())
            return asGrid(argumentsIn(m_debugger, *warp));
    }
    return Grid{.kernel = kernel, .unread = "It has no thread on the GPU to read them in."};
}

} // namespace warpglass::session
