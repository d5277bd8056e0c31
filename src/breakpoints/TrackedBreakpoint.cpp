#include "breakpoints/TrackedBreakpoint.h"

#include "model/Expression.h"

#include <algorithm>

namespace warpglass::breakpoints {

bool TrackedBreakpoint::stopsAt(std::uint64_t address) const {
    return std::ranges::count(m_locations.ofEngine, address) > 0;
}

std::size_t TrackedBreakpoint::places() const {
    const auto probed = m_locations.ofProbes.size();
    return std::max(m_locations.ofEngine.size() + (m_probe.isBackedUp ? 0 : probed), probed);
}

void TrackedBreakpoint::want(const Breakpoint& wanted, bool hasProgramStarted) {
    m_isStale = m_isStale || m_wanted != wanted;
    m_wasEnabledFromTheStart = wanted.enabled && (m_wasEnabledFromTheStart || !hasProgramStarted);
    m_wanted = wanted;
}

void TrackedBreakpoint::adoptConsoleSwitch(bool enabled) {
    m_wanted.enabled = enabled;
    m_isParked = false;
}

void TrackedBreakpoint::adoptConsoleCondition(const std::string& condition) {
    if (m_stage == Stage::AwaitingCode)
        m_stage = Stage::Placed;
    m_wanted.threads = {};
    m_wanted.condition = condition;
}

void TrackedBreakpoint::install(const EngineBreakpoint& installed) {
    m_installed = installed;
    m_stage = m_wanted.instruction          ? Stage::SeekingInstruction
              : installed.locations.empty() ? Stage::AwaitingCode
                                            : Stage::Placed;
}

void TrackedBreakpoint::update(const EngineBreakpoint& installed, bool hasProgramStarted) {
    m_installed = installed;
    m_isStale = true;
    for (auto& location : m_installed->locations) {
        if (m_switchedOff.contains(location.address))
            location.state = CodeLocation::State::Enabled;
        m_evidence.hostStub |= location.state == CodeLocation::State::Disabled;
        // Once the program runs, only device code has lines but no address.
        m_evidence.deviceCode |= hasProgramStarted && location.address == 0 && location.line > 0;
    }
}

void TrackedBreakpoint::placeAtInstruction(const EngineBreakpoint& installed, bool wasOverrun) {
    m_installed = installed;
    m_stage = Stage::Placed;
    m_wasOverrun = wasOverrun;
    m_isStale = true;
}

void TrackedBreakpoint::noteConditionSet(const EngineBreakpoint& installed) {
    m_installed = installed;
    m_isConditionNew = m_isStale = true;
    m_objection.clear();
}

std::optional<bool> TrackedBreakpoint::takeLocationSwitch(std::size_t index) {
    auto& location = m_installed->locations.at(index);
    const bool isLeftToProbe =
        m_locations.ofProbes.contains(location.address) && !m_locations.ofEngine.empty() && !m_probe.isBackedUp;
    const bool isOff = !m_isBlocked && (m_barred.contains(location.address) || isLeftToProbe);
    if (isOff ? !m_switchedOff.insert(location.address).second : m_switchedOff.erase(location.address) == 0)
        return std::nullopt;
    location.state = CodeLocation::State::Enabled;
    return !isOff;
}

std::optional<BreakpointNumber> TrackedBreakpoint::refuse(const std::string& why) {
    m_refusal = why;
    m_isStale = m_isStale || m_status.state != BindState::Failed;
    const auto installed = std::exchange(m_installed, std::nullopt);
    return installed ? std::optional(installed->number) : std::nullopt;
}

void TrackedBreakpoint::failCondition(const std::string& why) {
    m_failure = Failure{m_wanted.condition, why};
    m_isStale = true;
}

void TrackedBreakpoint::takeOverCondition(bool mayHaveMissedHits) {
    m_takenOver = m_wanted.condition;
    m_wasTakenOverLate = mayHaveMissedHits;
    m_isStale = true;
}

Result<std::string> TrackedBreakpoint::conditionForEngine() const {
    WG_TRY(condition, fullCondition(m_wanted));
    return isTestedByAgent() ? toCondition(splitCondition(condition).filter) : condition;
}

std::string TrackedBreakpoint::conditionInForce() const {
    const auto whole = fullCondition(m_wanted);
    return isTestedByAgent() && whole ? *whole : m_installed->condition;
}

void TrackedBreakpoint::restartCounting(bool mayHaveMissedLaunches) {
    m_isParked = false;
    m_countsLate = m_wanted.launch && mayHaveMissedLaunches;
    m_isStale = m_isStale || m_countsLate;
}

bool TrackedBreakpoint::setProbeState(ProbeState state) {
    if (state == m_probe)
        return false;
    m_probe = std::move(state);
    m_isStale = true;
    return true;
}

bool TrackedBreakpoint::setBarred(std::set<std::uint64_t> barred, bool isBlocked) {
    const bool changes = isBlocked != m_isBlocked || (!isBlocked && barred != m_barred);
    m_isBlocked = isBlocked;
    m_barred = std::move(barred);
    return changes;
}

bool TrackedBreakpoint::setStatus(BreakpointStatus status) {
    status.hits = m_status.hits;
    m_wasEverBound = m_wasEverBound || status.state != BindState::Waiting;
    return std::exchange(m_status, status) != status;
}

} // namespace warpglass::breakpoints
