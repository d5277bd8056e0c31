#include "session/Probing.h"

#include "core/Text.h"
#include "explain/ProbeFindings.h"
#include "session/LibraryFindings.h"

#include <algorithm>
#include <bit>

namespace warpglass::session {

using debugger::Halt;
using probes::ProbeId;

Probing::Probing(const Parts& parts, Setup setup)
    : m_debugger(parts.debugger), m_table(parts.table), m_listener(parts.listener), m_setup(std::move(setup)),
      m_shop(parts.shop), m_launches(parts.launches), m_library(parts.library), m_hits(parts.debugger),
      m_watchpoints(parts.debugger, parts.table) {
    m_table.setLaunchesCounted(m_library != nullptr);
    if (m_setup.capture)
        m_capture.emplace(m_debugger, m_listener, *m_setup.capture);
}

Status Probing::watch() {
    if (m_capture && !m_setup.isOn)
        m_capture->refuse("A capture needs probes. " + whyOff());
    // The library must know the launch limits from the start.
    return steer();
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
    WG_CHECK(m_table.sync());
    m_needsHalt = false;
    if (const auto answer = std::exchange(m_heldAnswer, std::nullopt))
        m_library->answer(*answer);
    return Done{};
}

Status Probing::noteHalt(const Halt& halt) {
    if (halt.selection.gpu && m_launches.hasLedger() && !m_library->ledger().hasSeenLaunch())
        noteLibraryLost();
    for (auto* module : m_shop.probed()) {
        module->forget();
        WG_CHECK(m_hits.collect(*module));
    }
    if (halt.cause == Halt::Cause::Trap)
        WG_CHECK(m_hits.noteTrap());
    // A probe that is switched off, or whose GPU is given up, can no longer tell whether it was passed.
    if (m_heldAnswer && m_library->ledger().hasSeenLaunch())
        noteReached();
    if (std::exchange(m_isLastLookDue, false))
        WG_CHECK(takeLastLook());
    else if (m_capture)
        WG_CHECK(m_capture->noteHalt(halt));
    if (halt.cause != Halt::Cause::KernelEntry)
        return Done{};
    if (const auto& seat = halt.selection.gpu)
        WG_CHECK(m_launches.noteStart(seat->thread.kernel));
    return m_setup.isOn ? m_watchpoints.resolve(Watchpoints::Moment::Launch) : Done{};
}

Result<bool> Probing::serveLibrary() {
    while (m_library != nullptr && !m_heldAnswer) {
        WG_TRY(request, m_library->nextRequest());
        if (!request)
            return false;
        WG_CHECK(serve(*request));
    }
    return m_heldAnswer.has_value();
}

Status Probing::serve(const inject::Message& request) {
    if (const auto* offer = std::get_if<inject::ModuleOffered>(&request))
        return serveLoad(*offer);
    if (std::holds_alternative<inject::LimitReached>(request))
        return answerOnceSteered([] { return inject::Answer{}; });
    if (const auto* refused = std::get_if<inject::ReplacementRefused>(&request)) {
        m_servers.clear();
        m_shop.noteRefusal(refused->module, m_capture ? &*m_capture : nullptr);
        return steer();
    }
    if (const auto* compiled = std::get_if<inject::Compiled>(&request)) {
        m_shop.noteCompiled(*compiled);
    } else if (const auto* kernel = std::get_if<inject::KernelFound>(&request)) {
        const auto facts = m_shop.factsOf(kernel->module, kernel->symbol);
        m_library->answer({.parameters = facts ? facts->parameters : 0});
    } else if (const auto* copy = std::get_if<inject::Copied>(&request); copy != nullptr && !copy->bytes.empty()) {
        WG_TRY(next, m_capture ? m_capture->takeCopy(copy->bytes) : inject::Answer{});
        m_library->answer(next);
    } else {
        m_isLastLookDue = true;
        m_heldAnswer.emplace();
    }
    return Done{};
}

Status Probing::serveLoad(const inject::ModuleOffered& offer) {
    WG_TRY(orders, ordersFor(m_capture && !m_capture->isOver() ? &*m_capture : nullptr));
    WG_TRY(module, m_shop.receive(offer, orders));
    return answerOnceSteered([this, loading = module] { return ModuleShop::handOver(*loading, m_library->link()); });
}

Status Probing::answerOnceSteered(const std::function<Result<inject::Answer>()>& answer) {
    WG_CHECK(steer());
    WG_TRY(given, answer());
    if (m_needsHalt || std::ranges::any_of(m_shop.probed(), &ProbedModule::hasUnwrittenSettings))
        m_heldAnswer = given;
    else
        m_library->answer(given);
    return Done{};
}

Status Probing::takeLastLook() {
    WG_TRY(answer, m_capture ? m_capture->takeLastLook() : inject::Answer{});
    m_heldAnswer = answer;
    return Done{};
}

void Probing::noteLibraryLost() {
    m_launches.giveUpLedger();
    m_table.setLaunchesCounted(false);
    const std::string why = "Warpglass's library does not see this program's calls of the CUDA driver.";
    if (std::exchange(m_setup.isOn, false))
        m_setup.whyOff = why;
    if (m_capture)
        m_capture->refuse("A capture needs probes. " + whyOff());
    m_listener.found(libraryNotLoadedFinding(
        why + " That happens when a program is set-user-ID, or loads CUDA with RTLD_DEEPBIND or dlmopen."));
}

void Probing::noteReached() {
    if (m_servers.empty())
        return;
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
