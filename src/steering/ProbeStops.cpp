#include "steering/ProbeStops.h"

#include "base/Text.h"
#include "explain/ProbeFindings.h"

#include <algorithm>

namespace warpglass::steering {

using breakpoints::WaitingWarps;
using probes::ProbeId;

Status ProbeStops::collect(const Halt& halt) {
    for (auto* module : m_rebuilder.probed()) {
        module->forget();
        WG_CHECK(m_hits.collect(*module));
    }
    return halt.cause == Halt::Cause::Trap ? m_hits.noteTrap() : Done{};
}

Result<std::optional<ProbeStops::Hit>> ProbeStops::nextHit(Among among, WaitingWarps& tester) {
    while (true) {
        WG_TRY(hit, among == Among::AllWarps ? m_hits.takeNext() : m_hits.takeSelected());
        if (!hit)
            return std::optional<Hit>();
        if (auto accepted = accept(*hit, tester); !accepted || *accepted)
            return accepted;
    }
}

Result<bool> ProbeStops::holdsWarpsAt(std::uint64_t pc) {
    for (auto* module : m_rebuilder.probed()) {
        if (auto isTrap = module->isTrap(pc); !isTrap || *isTrap)
            return isTrap;
    }
    return false;
}

void ProbeStops::noteActiveProbes() {
    m_activeProbes.clear();
    for (auto* module : m_rebuilder.probed()) {
        for (const auto& slot : module->allSlots()) {
            if (const auto* entry = slot.owner ? m_table.find(*slot.owner) : nullptr;
                entry != nullptr && entry->probe().serves && entry->isArmed())
                m_activeProbes.push_back({*slot.owner, module, &slot});
        }
    }
}

void ProbeStops::noteReached() {
    if (m_activeProbes.empty())
        return;
    // Until the GPU is idle, a probe that has not been passed may yet be.
    const auto kernels = m_reader.gpu().kernels();
    for (const auto& [breakpoint, module, slot] : m_activeProbes) {
        auto* entry = m_table.find(breakpoint);
        if (entry == nullptr || entry->status().hits > 0 || entry->evidence().wasReached == true)
            continue;
        const auto flag = module->addressOf(probes::controlSymbol(slot->probe.id),
                                            probes::settingsOffset + offsetof(probes::Settings, pass));
        const auto passed = m_reader.memory().numberOf(concat("*(@global unsigned*)(", flag, ")"));
        if (passed && (*passed != 0 || (kernels && kernels->empty())))
            entry->evidence().wasReached = *passed != 0;
    }
}

Result<bool> ProbeStops::isLeftInProbe(const TrackedBreakpoint& entry, std::uint64_t pc) {
    for (const auto& active : m_activeProbes) {
        if (active.breakpoint != entry.wanted().id || entry.probe().serves)
            continue;
        WG_TRY(slot, active.module->slotAt(pc));
        if (slot == active.slot)
            return true;
    }
    return false;
}

Status ProbeStops::noteEarlyHit(const TrackedBreakpoint& entry) {
    const auto& selection = m_reader.threads().selection();
    if (selection.gpu && entry.locations().ofProbes.contains(selection.frame.address)) {
        WG_TRY(warp, m_reader.gpu().warpOf(*selection.gpu));
        m_hits.noteEarlyHit(warp, entry.wanted().id);
    }
    return Done{};
}

Result<std::vector<ProbeStops::Hit>> ProbeStops::passedInStep(WaitingWarps& tester) {
    std::vector<Hit> hits;
    const auto gpuFocus = m_reader.threads().selection().gpu;
    WG_TRY(passed, gpuFocus ? m_hits.takePassed(*gpuFocus, m_stepRound) : std::vector<ProbeHits::Hit>());
    for (const auto& each : passed) {
        WG_TRY(accepted, accept(each, tester));
        if (accepted)
            hits.push_back(std::move(*accepted));
    }
    return hits;
}

Result<std::optional<ProbeStops::Hit>> ProbeStops::accept(const ProbeHits::Hit& hit, WaitingWarps& tester) {
    const std::optional<Hit> unwanted;
    Hit accepted{.slot = hit.warp.slot, .lane = firstLaneOf(hit.record.lanes)};
    if (hit.record.probe == ProbeId::StoreWatcher) {
        WG_TRY(entry, m_steering.watchpoints().ownerOf(hit));
        if (entry == nullptr)
            return unwanted;
        WG_TRY(stop, m_steering.watchpoints().stopFor(*entry, hit));
        accepted.entry = entry;
        accepted.write = std::move(stop);
        return std::optional(accepted);
    }
    const auto& targetBlock = m_steering.targetBlock();
    const auto* slot = hit.module->find(hit.record.probe);
    accepted.entry = slot != nullptr && slot->owner ? m_table.find(*slot->owner) : nullptr;
    if (accepted.entry == nullptr || !accepted.entry->isArmed() ||
        (targetBlock && targetBlock->breakpoint != slot->owner))
        return unwanted;
    if (m_hits.takeEarlyHit(hit.warp, *slot->owner))
        return unwanted;
    accepted.isArrival = targetBlock.has_value();
    if (!hit.isOutdated)
        return std::optional(accepted);
    WG_TRY(condition, fullCondition(accepted.entry->wanted()));
    WG_TRY(lane,
           tester.firstMatch(hit.warp, targetBlock ? SplitCondition{targetBlock->threads} : splitCondition(condition)));
    accepted.lane = lane.value_or(0);
    return lane ? std::optional(accepted) : unwanted;
}

Result<std::optional<Finding>> ProbeStops::ownFault(const Halt& halt) {
    const std::optional<Finding> programs;
    m_faultIsKnown = true;
    if (m_rebuilder.probed().empty())
        return programs;
    const auto exact = m_reader.memory().numberOf("$errorpc");
    for (auto* module : m_rebuilder.probed()) {
        WG_TRY(slot, module->slotAt(exact && *exact != 0 ? *exact : halt.selection.frame.address));
        if (slot == nullptr)
            continue;
        const auto* entry = slot->owner ? m_table.find(*slot->owner) : nullptr;
        const auto& probe = slot->probe;
        return std::optional(explain::probeFaultFinding(probe.capture ? "capture" : "condition",
                                                        probe.capture      ? join(probe.capture->expressions, ", ")
                                                        : entry != nullptr ? entry->wanted().condition
                                                                           : probe.condition,
                                                        halt.detail, halt.selection.frame));
    }
    return programs;
}

void ProbeStops::noteReportedFault(const std::string& fault) {
    if (std::exchange(m_faultIsKnown, true))
        return;
    for (const auto& entry : m_table.entries()) {
        if (entry.probe().serves && entry.isArmed() && mayFollowPointers(entry.wanted().condition))
            m_listener.found(explain::suspectProbeFinding(entry.wanted(), fault));
    }
}

} // namespace warpglass::steering
