// The part of `Session` that reads and changes the stopped program's data.
#include "session/MachineViews.h"
#include "session/Session.h"

#include <algorithm>

namespace warpglass::session {

Result<Snapshot> Session::snapshot(const SnapshotRequest& request) {
    WG_CHECK(requireStopped());
    WG_TRY(snapshot, takeSnapshot(*m_engine->debugger, request, isLive()));
    const auto seat = m_engine->debugger->threads().selection().gpu;
    WG_CHECK(takeIf(request.stack && seat, snapshot.launchedFrom,
                    [&] { return m_engine->launches.callersOf(seat->thread.kernel); }));
    WG_CHECK(takeIf(request.grids, snapshot.grids, [this] { return m_engine->grids.list(); }));
    WG_CHECK(takeIf(request.groups, snapshot.groups, [this] { return m_engine->hangs.survey().groups(); }));
    WG_CHECK(takeIf(request.warps, snapshot.warps, [this] { return warpMap(); }));
    return std::move(snapshot);
}

Result<WarpMap> Session::warpMap() {
    const auto isAtBreakpoint = [this](std::uint64_t pc) -> Result<bool> {
        const auto stopsThere = [pc](const auto& entry) { return entry.isArmed() && entry.stopsAt(pc); };
        return std::ranges::any_of(m_engine->breakpoints.entries(), stopsThere) ? true
                                                                                : m_engine->probing.holdsWarpsAt(pc);
    };
    WG_TRY(atBarrier, m_engine->hangs.survey().warpsAtBarriers(m_stopReason == StopReason::Paused));
    return mapWarps(*m_engine->debugger, {isAtBreakpoint, atBarrier, m_faulted});
}

Status Session::lanes(const LanesRequest& request, const RowSink& sink) {
    WG_CHECK(requireStopped());
    return readLanes(*m_engine->debugger, request, m_listener, sink);
}

Result<MemoryRead> Session::readMemory(const MemoryRequest& request, const ByteSink& sink) {
    WG_CHECK(requireStopped());
    return session::readMemory(*m_engine->debugger, request, m_listener, sink);
}

Status Session::writeMemory(MemorySpace space, std::uint64_t address, std::string_view bytes) {
    constexpr std::size_t most = 4096;
    WG_CHECK(requireLiveStop());
    if (bytes.empty() || bytes.size() > most)
        return badInput("A write is of 1 to 4096 bytes.");
    WG_CHECK(m_engine->debugger->places().checkReach(space));
    m_engine->run.forgetTests();
    return m_engine->debugger->memory().write(space, address, bytes);
}

Status Session::assign(const std::string& expression, const std::string& value) {
    WG_CHECK(requireLiveStop());
    m_engine->run.forgetTests();
    return m_engine->debugger->variables().assign(expression, value);
}

} // namespace warpglass::session
