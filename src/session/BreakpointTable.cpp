#include "session/BreakpointTable.h"

#include "core/SourcePath.h"
#include "core/Text.h"
#include "session/SourceNames.h"

#include <algorithm>

namespace warpglass::session {
namespace {

using debugger::CodeLocation;
using debugger::Installed;

bool samePlace(const Breakpoint& a, const Breakpoint& b) {
    return a.kind == b.kind && a.file == b.file && a.line == b.line && a.function == b.function &&
           a.expression == b.expression && a.instruction == b.instruction;
}

} // namespace

bool BreakpointTable::Entry::stopsAt(std::uint64_t address) const {
    return std::find(addresses.begin(), addresses.end(), address) != addresses.end();
}

void BreakpointTable::setWanted(const std::vector<Breakpoint>& breakpoints) {
    auto old = std::exchange(m_entries, {});
    for (const auto& wanted : breakpoints) {
        const auto kept = std::find_if(old.begin(), old.end(), [&](const Entry& entry) {
            return entry.wanted.id == wanted.id && samePlace(entry.wanted, wanted);
        });
        Entry entry;
        if (kept != old.end()) {
            entry = std::move(*kept);
            old.erase(kept);
        }
        if (entry.wanted.launch != wanted.launch) {
            entry.isParked = false;
            entry.countsLate = wanted.launch && m_programStarted && !m_countingSinceStart && !m_libraryCounts;
        }
        entry.statusStale = entry.statusStale || entry.wanted != wanted;
        entry.isFromTheStart = wanted.enabled && (entry.isFromTheStart || !m_programStarted);
        entry.wanted = wanted;
        m_entries.push_back(std::move(entry));
    }
    for (const auto& entry : old) {
        if (entry.installed)
            m_obsolete.push_back(entry.installed->number);
    }
    m_needsSync = true;
}

Status BreakpointTable::sync() {
    m_wantsHalt = false;
    if (!m_needsSync)
        WG_CHECK(publish());
    if (!std::exchange(m_needsSync, false))
        return Done{};
    for (const auto number : std::exchange(m_obsolete, {}))
        WG_CHECK(m_debugger.breakpoints().remove(number));

    debugger::StopSettings settings{m_haltsLaunchesForOthers, m_forReports.atApiError,
                                    m_countingSinceStart || m_forReports.announceLaunches};
    for (auto& entry : m_entries) {
        entry.refusal.clear();
        if (const auto synced = syncEntry(entry); !synced) {
            if (synced.error().kind != ErrorKind::BadInput)
                return synced;
            entry.refusal = synced.error().message;
            if (const auto installed = std::exchange(entry.installed, std::nullopt))
                WG_CHECK(m_debugger.breakpoints().remove(installed->number));
        }
        settings.announceLaunches |= entry.wanted.launch && !m_libraryCounts;
        if (entry.isArmed()) {
            settings.atKernelEntry |= entry.wanted.kind == BreakpointKind::EveryLaunch;
            settings.atApiError |= entry.wanted.kind == BreakpointKind::ApiError;
        }
    }
    m_everStoppedAtLaunches |= settings.atKernelEntry;
    if (!m_programStarted)
        m_countingSinceStart = settings.announceLaunches;
    WG_CHECK(m_debugger.breakpoints().apply(settings));
    m_barsChanged = false;
    WG_CHECK(publish());
    return m_barsChanged ? sync() : Done{};
}

Status BreakpointTable::syncEntry(Entry& entry) {
    WG_CHECK(validate(entry.wanted));
    if (!entry.installed && hasPlace(entry.wanted.kind))
        WG_CHECK(install(entry));
    if (!entry.installed)
        return Done{};

    if (entry.seeksInstruction)
        WG_CHECK(seekInstruction(entry));
    WG_TRY(condition, entry.seeksInstruction ? std::string() : fullCondition(entry.wanted));
    if ((entry.conditionWaits || entry.probe.serves || !entry.probed.empty()) && entry.statusStale)
        WG_CHECK(assess(entry));
    entry.conditionWaits = entry.conditionWaits && entry.places() == 0;
    if (!entry.conditionWaits && condition != entry.installed->condition) {
        entry.conditionIsNew = entry.statusStale = true;
        WG_TRY(changed, m_debugger.breakpoints().setCondition(entry.installed->number, condition));
        entry.installed = std::move(changed);
        entry.conditionObjection.clear();
    }
    if (entry.isInserted() != entry.installed->enabled) {
        WG_CHECK(m_debugger.breakpoints().setEnabled(entry.installed->number, entry.isInserted()));
        entry.installed->enabled = entry.isInserted();
    }
    return switchLocations(entry);
}

/// For a breakpoint that has other locations too, such as the host's in a `__host__ __device__` function.
Status BreakpointTable::switchLocations(Entry& entry) {
    auto& locations = entry.installed->locations;
    for (std::size_t index = 0; index < locations.size() && locations.size() > 1; ++index) {
        const auto address = locations[index].address;
        const bool off =
            !entry.blocked && (entry.barred.contains(address) ||
                               (entry.probed.contains(address) && !entry.addresses.empty() && !entry.probe.isBackedUp));
        if (off ? !entry.switchedOff.insert(address).second : entry.switchedOff.erase(address) == 0)
            continue;
        WG_CHECK(m_debugger.breakpoints().setLocationEnabled(entry.installed->number, index, !off));
        locations[index].state = CodeLocation::State::Enabled;
    }
    return Done{};
}

Status BreakpointTable::install(Entry& entry) {
    const auto& wanted = entry.wanted;
    std::string file;
    if (wanted.kind == BreakpointKind::Line) {
        WG_TRY(name, nameForDebugger(wanted.file));
        file = name;
        entry.sightings.sourceKnown = std::any_of(m_sources->begin(), m_sources->end(), [&](const auto& source) {
            return sharedSuffixDepth(source, file) > 0;
        });
    }
    WG_TRY(installed, wanted.kind == BreakpointKind::Line
                          ? m_debugger.breakpoints().insertAtLine(file, wanted.line)
                          : m_debugger.breakpoints().insertAtFunction(wanted.instruction ? wanted.instruction->symbol
                                                                                         : wanted.function));
    entry.installed = installed;
    entry.seeksInstruction = wanted.instruction.has_value();
    entry.conditionWaits = installed.locations.empty();
    update(installed);
    return Done{};
}

Status BreakpointTable::seekInstruction(Entry& entry) {
    WG_TRY(locations, realLocations(entry));
    for (const auto& location : locations) {
        if (location.address == 0 || location.state != CodeLocation::State::Enabled)
            continue;
        WG_TRY(code, m_debugger.disassembler().functionAt(location.address));
        if (code->symbol != entry.wanted.instruction->symbol)
            continue;
        entry.seeksInstruction = entry.conditionWaits = false;
        entry.statusStale = true;
        const auto* instruction = instructionOf(*code, entry.wanted);
        if (instruction == nullptr)
            return badInput(
                concat("The code has changed, and that ", entry.wanted.instruction->opcode, " is no longer in it."));
        WG_CHECK(m_debugger.breakpoints().remove(entry.installed->number));
        WG_TRY(installed, m_debugger.breakpoints().insertAtAddress(code->start + instruction->offset));
        entry.installed = installed;
        entry.wasOverrun = m_debugger.threads().selection().frame.address == location.address &&
                           code->start + instruction->offset < location.address;
        break;
    }
    return Done{};
}

Result<std::string> BreakpointTable::nameForDebugger(const std::string& file) {
    if (!m_sources) {
        WG_TRY(sources, m_debugger.sourceFiles());
        m_sources = std::move(sources);
    }
    return sourceNameForDebugger(file, *m_sources);
}

void BreakpointTable::update(const Installed& installed) {
    Entry* entry = find(installed.number);
    if (entry == nullptr)
        return;
    entry->installed = installed;
    entry->statusStale = true;
    m_needsSync |= entry->seeksInstruction;
    for (auto& location : entry->installed->locations) {
        if (entry->switchedOff.contains(location.address))
            location.state = CodeLocation::State::Enabled;
        entry->sightings.hostStub |= location.state == CodeLocation::State::Disabled;
        // Once the program runs, only device code has lines but no address.
        entry->sightings.deviceCode |= m_programStarted && location.address == 0 && location.line > 0;
    }
}

BreakpointTable::Entry* BreakpointTable::find(debugger::BreakpointNumber number) {
    const auto found = std::find_if(m_entries.begin(), m_entries.end(), [&](const Entry& entry) {
        return entry.installed && entry.installed->number == number;
    });
    return found == m_entries.end() ? nullptr : &*found;
}

BreakpointTable::Entry* BreakpointTable::find(BreakpointId id) {
    const auto found = std::ranges::find_if(m_entries, [&](const Entry& entry) { return entry.wanted.id == id; });
    return found == m_entries.end() ? nullptr : &*found;
}

BreakpointTable::Entry* BreakpointTable::findEnabled(BreakpointKind kind) {
    const auto found = std::find_if(m_entries.begin(), m_entries.end(), [&](const Entry& entry) {
        return entry.wanted.kind == kind && entry.wanted.enabled;
    });
    return found == m_entries.end() ? nullptr : &*found;
}

bool BreakpointTable::countHit(Entry& entry) {
    ++entry.status.hits;
    m_listener.breakpointChanged(entry.status);
    return entry.status.hits >= entry.wanted.firstHit;
}

void BreakpointTable::setParked(Entry& entry, bool isParked) {
    m_needsSync |= std::exchange(entry.isParked, isParked) != isParked;
}

void BreakpointTable::setLaunchesCounted(bool byLibrary) {
    m_libraryCounts = byLibrary;
    m_needsSync = true;
    for (auto& entry : m_entries) {
        entry.isParked = false;
        entry.countsLate = entry.wanted.launch && m_programStarted && !byLibrary;
        entry.statusStale |= entry.countsLate;
    }
}

void BreakpointTable::setProbeState(Entry& entry, ProbeState state) {
    if (state == entry.probe)
        return;
    entry.probe = std::move(state);
    entry.statusStale = m_needsSync = true;
}

bool BreakpointTable::wantLaunchHalts(bool wanted) {
    const bool changes = std::exchange(m_haltsLaunchesForOthers, wanted) != wanted;
    m_needsSync |= changes;
    return changes;
}

void BreakpointTable::wantReports(bool ofErrors, bool ofLaunches) {
    const debugger::StopSettings wanted{.atApiError = ofErrors, .announceLaunches = ofLaunches};
    m_everReportedErrors |= ofErrors;
    m_needsSync |= std::exchange(m_forReports, wanted) != wanted;
}

} // namespace warpglass::session
