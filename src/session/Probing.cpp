#include "session/Probing.h"

#include "core/Text.h"
#include "explain/ProbeFindings.h"

#include <algorithm>
#include <bit>

namespace warpglass::session {

using debugger::Halt;
using probes::ProbeId;

Probing::Probing(const Parts& parts, Setup setup)
    : m_debugger(parts.debugger), m_table(parts.table), m_listener(parts.listener), m_setup(std::move(setup)),
      m_shop(parts.debugger, parts.guard, parts.listener, parts.loop, m_setup.toolPath), m_hits(parts.debugger),
      m_watchpoints(parts.debugger, parts.table) {
    if (m_setup.capture)
        m_capture.emplace(m_debugger, m_listener, *m_setup.capture);
}

Status Probing::watch() {
    if (m_capture && !m_setup.isOn)
        m_capture->refuse("A capture needs probes. " + whyOff());
    if (!m_setup.isOn)
        return Done{};
    WG_CHECK(m_debugger.loads().watch());
    return m_capture ? m_capture->watch() : Done{};
}

std::string Probing::whyOff() const {
    return m_setup.isOn ? "" : m_setup.whyOff.empty() ? "They are switched off in the configuration." : m_setup.whyOff;
}

Status Probing::sync() {
    WG_CHECK(steer());
    WG_CHECK(m_table.sync());
    // That may have armed or disarmed a breakpoint.
    WG_CHECK(steer());
    for (auto* module : m_shop.probed())
        WG_CHECK(module->write());
    return m_table.sync();
}

Status Probing::noteHalt(const Halt& halt, const LaunchCounter& launches) {
    for (auto* module : m_shop.probed()) {
        module->forget();
        WG_CHECK(m_hits.collect(*module));
    }
    if (halt.cause == Halt::Cause::Trap)
        WG_CHECK(m_hits.noteTrap());
    if (m_debugger.loads().isLoad(halt))
        WG_CHECK(serveLoad(halt));
    if (halt.cause == Halt::Cause::Breakpoint && m_endHooks && m_endHooks->contains(halt.breakpoint))
        noteReached();
    if (m_capture)
        WG_CHECK(m_capture->noteHalt(halt));
    if (const auto& seat = halt.selection.gpu; seat && m_capture && m_capture->awaitsLaunch() &&
                                               launches.ordinalOf(seat->thread.kernel) == m_capture->request().launch) {
        WG_TRY(grid, m_debugger.gpu().gridOf(seat->thread.kernel));
        m_capture->noteLaunch(grid);
    }
    return halt.cause == Halt::Cause::KernelEntry && m_setup.isOn ? m_watchpoints.resolve(Watchpoints::Moment::Launch)
                                                                  : Done{};
}

Status Probing::serveLoad(const Halt& halt) {
    auto* capture = m_capture && !m_capture->isOver() ? &*m_capture : nullptr;
    WG_TRY(swapped, m_shop.finishSwap(halt, m_capture ? &*m_capture : nullptr));
    // One that found no memory has lost its probes.
    if (swapped != nullptr && !swapped->probed)
        m_servers.clear();
    if (swapped != nullptr)
        return Done{};
    WG_TRY(orders, ordersFor(capture));
    WG_TRY(rebuilt, m_shop.receive(orders));
    if (rebuilt == nullptr)
        return Done{};
    WG_CHECK(steer());
    WG_CHECK(watchEnd());
    return m_shop.swap(halt, *rebuilt);
}

Status Probing::watchEnd() {
    if (m_endHooks || std::ranges::none_of(m_table.entries(), [](const auto& each) { return each.probe.serves; }))
        return Done{};
    WG_TRY(hooks, m_debugger.breakpoints().insertUnlisted({"exit", "cudaDeviceReset"}));
    m_endHooks = std::move(hooks);
    return Done{};
}

void Probing::noteReached() {
    // Until the GPU is idle, a probe that has not been passed may yet be.
    const auto kernels = m_debugger.gpu().kernels();
    for (const auto& [breakpoint, module, slot] : m_servers) {
        auto* entry = m_table.find(breakpoint);
        if (entry == nullptr || entry->status.hits > 0 || entry->sightings.wasReached == true)
            continue;
        const auto flag = module->addressOf(probes::controlSymbol(slot->probe.id),
                                            probes::settingsOffset + offsetof(probes::Settings, pass));
        const auto passed = m_debugger.memory().numberOf(concat("*(@global unsigned*)(", flag, ")"));
        if (passed && (*passed != 0 || (kernels && kernels->empty())))
            entry->sightings.wasReached = *passed != 0;
    }
}

Status Probing::noteStop() {
    const bool wasAiming = std::exchange(m_aim, std::nullopt).has_value();
    if (!m_setup.isOn || (!wasAiming && !m_watchpoints.awaitsScope()))
        return Done{};
    WG_CHECK(m_watchpoints.resolve(Watchpoints::Moment::Stop));
    return sync();
}

void Probing::noteExit() {
    if (m_capture)
        m_capture->noteExit();
}

Status Probing::finishCapture() {
    return m_capture ? m_capture->finish() : badInput("This run has no capture.");
}

Status Probing::aimAt(const ThreadFilter& threads, std::optional<BreakpointId> preferred) {
    const BreakpointTable::Entry* chosen = nullptr;
    for (const auto& entry : m_table.entries()) {
        if (entry.isArmed() && entry.probe.isAtHand && (chosen == nullptr || entry.wanted.id == preferred))
            chosen = &entry;
    }
    if (chosen == nullptr)
        return badInput(m_setup.isOn ? "To run to it, set a breakpoint in its kernel and restart."
                                     : "Running to it needs probes. " + whyOff());
    m_aim = Aim{chosen->wanted.id, threads};
    return Done{};
}

Result<bool> Probing::isOurs(const Halt& halt) {
    return halt.selection.gpu ? holdsWarpsAt(halt.selection.frame.address) : false;
}

Result<std::optional<Probing::Hit>> Probing::nextHit(Among among, WaitingWarps& tester) {
    while (true) {
        WG_TRY(hit, among == Among::AllWarps ? m_hits.takeNext() : m_hits.takeSelected());
        if (!hit)
            return std::optional<Hit>();
        if (auto accepted = accept(*hit, tester); !accepted || *accepted)
            return accepted;
    }
}

void Probing::noteResume() {
    m_servers.clear();
    for (auto* module : m_shop.probed()) {
        for (const auto& slot : module->allSlots()) {
            if (const auto* entry = slot.owner ? m_table.find(*slot.owner) : nullptr;
                entry != nullptr && entry->probe.serves && entry->isArmed())
                m_servers.push_back({*slot.owner, module, &slot});
        }
    }
}

Result<bool> Probing::isLeftInProbe(const BreakpointTable::Entry& entry, std::uint64_t pc) {
    for (const auto& server : m_servers) {
        if (server.breakpoint != entry.wanted.id || entry.probe.serves)
            continue;
        WG_TRY(slot, server.module->slotAt(pc));
        if (slot == server.slot)
            return true;
    }
    return false;
}

Result<bool> Probing::holdsWarpsAt(std::uint64_t pc) {
    for (auto* module : m_shop.probed()) {
        if (auto isTrap = module->isTrap(pc); !isTrap || *isTrap)
            return isTrap;
    }
    return false;
}

Status Probing::beginStep() {
    m_stepRound = m_hits.round();
    return std::exchange(m_isStepping, true) ? Done{} : sync();
}

Status Probing::noteEarlyHit(const BreakpointTable::Entry& entry) {
    const auto& selection = m_debugger.threads().selection();
    if (selection.gpu && entry.probed.contains(selection.frame.address)) {
        WG_TRY(warp, m_debugger.gpu().warpOf(*selection.gpu));
        m_earlyHits.emplace(warp.kernel, warp.block, warp.index, entry.wanted.id);
    }
    return Done{};
}

Result<std::vector<Probing::Hit>> Probing::passedInStep(WaitingWarps& tester) {
    std::vector<Hit> hits;
    const auto seat = m_debugger.threads().selection().gpu;
    WG_TRY(passed, seat ? m_hits.takePassed(*seat, m_stepRound) : std::vector<ProbeHits::Hit>());
    for (const auto& each : passed) {
        WG_TRY(accepted, accept(each, tester));
        if (accepted)
            hits.push_back(std::move(*accepted));
    }
    return hits;
}

Result<std::optional<Probing::Hit>> Probing::accept(const ProbeHits::Hit& hit, WaitingWarps& tester) {
    const std::optional<Hit> unwanted;
    Hit accepted{.slot = hit.warp.slot, .lane = static_cast<unsigned>(std::countr_zero(hit.record.lanes))};
    if (hit.record.probe == ProbeId::StoreWatcher) {
        WG_TRY(entry, m_watchpoints.ownerOf(hit));
        if (entry == nullptr)
            return unwanted;
        WG_TRY(stop, m_watchpoints.stopFor(*entry, hit));
        accepted.entry = entry;
        accepted.write = std::move(stop);
        return std::optional(accepted);
    }
    const auto* slot = hit.module->find(hit.record.probe);
    accepted.entry = slot != nullptr && slot->owner ? m_table.find(*slot->owner) : nullptr;
    if (accepted.entry == nullptr || !accepted.entry->isArmed() || (m_aim && m_aim->breakpoint != slot->owner))
        return unwanted;
    if (m_earlyHits.erase({hit.warp.kernel, hit.warp.block, hit.warp.index, *slot->owner}) > 0)
        return unwanted;
    accepted.isArrival = m_aim.has_value();
    if (!hit.isOutdated)
        return std::optional(accepted);
    WG_TRY(condition, fullCondition(accepted.entry->wanted));
    WG_TRY(lane, tester.firstMatch(hit.warp, m_aim ? SplitCondition{m_aim->threads} : splitCondition(condition)));
    accepted.lane = lane.value_or(0);
    return lane ? std::optional(accepted) : unwanted;
}

Result<std::optional<Finding>> Probing::ownFault(const Halt& halt) {
    const std::optional<Finding> programs;
    m_faultIsKnown = true;
    if (m_shop.probed().empty())
        return programs;
    const auto exact = m_debugger.memory().numberOf("$errorpc");
    for (auto* module : m_shop.probed()) {
        WG_TRY(slot, module->slotAt(exact && *exact != 0 ? *exact : halt.selection.frame.address));
        if (slot == nullptr)
            continue;
        const auto* entry = slot->owner ? m_table.find(*slot->owner) : nullptr;
        const auto& probe = slot->probe;
        return std::optional(explain::probeFaultFinding(probe.capture ? "capture" : "condition",
                                                        probe.capture      ? join(probe.capture->expressions, ", ")
                                                        : entry != nullptr ? entry->wanted.condition
                                                                           : probe.condition,
                                                        halt.detail, halt.selection.frame));
    }
    return programs;
}

void Probing::noteReportedFault(const std::string& fault) {
    if (std::exchange(m_faultIsKnown, true))
        return;
    for (const auto& entry : m_table.entries()) {
        if (entry.probe.serves && entry.isArmed() && mayFollowPointers(entry.wanted.condition))
            m_listener.found(explain::suspectProbeFinding(entry.wanted, fault));
    }
}

} // namespace warpglass::session
