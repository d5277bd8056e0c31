#include "breakpoints/BreakpointTable.h"

#include <algorithm>

namespace warpglass::breakpoints {
namespace {

bool samePlace(const Breakpoint& a, const Breakpoint& b) {
    return a.kind == b.kind && a.file == b.file && a.line == b.line && a.function == b.function &&
           a.expression == b.expression && a.instruction == b.instruction;
}

TrackedBreakpoint* firstOf(std::vector<TrackedBreakpoint>& entries, const auto& isWanted) {
    const auto found = std::ranges::find_if(entries, isWanted);
    return found == entries.end() ? nullptr : &*found;
}

} // namespace

TrackedBreakpoint* BreakpointTable::find(BreakpointNumber number) {
    return firstOf(m_entries, [&](const auto& each) { return each.installed() && each.installed()->number == number; });
}

TrackedBreakpoint* BreakpointTable::find(BreakpointId id) {
    return firstOf(m_entries, [&](const auto& each) { return each.wanted().id == id; });
}

TrackedBreakpoint* BreakpointTable::findEnabled(BreakpointKind kind) {
    return firstOf(m_entries, [&](const auto& each) { return each.wanted().kind == kind && each.wanted().enabled; });
}

void BreakpointTable::setWanted(const std::vector<Breakpoint>& breakpoints) {
    auto old = std::exchange(m_entries, {});
    for (const auto& wanted : breakpoints) {
        const auto kept = std::ranges::find_if(old, [&](const TrackedBreakpoint& each) {
            return each.wanted().id == wanted.id && samePlace(each.wanted(), wanted);
        });
        auto& entry = m_entries.emplace_back();
        if (kept != old.end()) {
            entry = std::move(*kept);
            old.erase(kept);
        }
        const bool hasNewLimit = entry.wanted().launch != wanted.launch;
        entry.want(wanted, m_hasProgramStarted);
        if (hasNewLimit)
            entry.restartCounting(m_hasProgramStarted && m_counter == LaunchCounter::Nobody);
    }
    for (const auto& entry : old) {
        if (entry.installed())
            m_obsolete.push_back(entry.installed()->number);
    }
    requestSync();
}

void BreakpointTable::update(const EngineBreakpoint& installed) {
    if (auto* entry = find(installed.number)) {
        entry->update(installed, m_hasProgramStarted);
        m_needsSync |= entry->stage() == TrackedBreakpoint::Stage::SeekingInstruction;
    }
}

bool BreakpointTable::countHit(TrackedBreakpoint& entry) {
    entry.countHit();
    m_listener.breakpointChanged(entry.status());
    return entry.status().hits >= entry.wanted().firstHit;
}

void BreakpointTable::failCondition(TrackedBreakpoint& entry, const std::string& why) {
    entry.failCondition(why);
    requestPromptSync();
}

bool BreakpointTable::setParked(TrackedBreakpoint& entry, bool isParked) {
    const bool changes = entry.setParked(isParked);
    m_needsSync |= changes;
    return changes;
}

void BreakpointTable::setProbeState(TrackedBreakpoint& entry, ProbeState state) {
    m_needsSync |= entry.setProbeState(std::move(state));
}

void BreakpointTable::reassess() {
    std::ranges::for_each(m_entries, &TrackedBreakpoint::markStale);
}

void BreakpointTable::setLaunchCounter(LaunchCounter counter) {
    if (std::exchange(m_counter, counter) != LaunchCounter::Library || counter == LaunchCounter::Library)
        return;
    // The library has turned out not to see this program's launches.
    for (auto& entry : m_entries)
        entry.restartCounting(m_hasProgramStarted);
    requestSync();
}

void BreakpointTable::requestPromptSync() {
    requestSync();
    m_needsHalt |= m_debuggee.isRunning();
}

} // namespace warpglass::breakpoints
