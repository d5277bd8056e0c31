#include "session/BreakpointTable.h"

#include "core/SourcePath.h"
#include "core/Text.h"

#include <algorithm>

namespace warpglass::session {
namespace {

using debugger::CodeLocation;
using debugger::Installed;

bool samePlace(const Breakpoint& a, const Breakpoint& b) {
    return a.kind == b.kind && a.file == b.file && a.line == b.line && a.function == b.function;
}

/// Only a source that nvcc may have compiled can hold device code.
bool mayHoldDeviceCode(std::string_view file) {
    return !file.ends_with(".c") && !file.ends_with(".cc") && !file.ends_with(".cpp") && !file.ends_with(".cxx");
}

/// Whether a function has the scope that a name such as "maths::scale" gives.
bool isInScope(const std::string& function, const std::string& name) {
    return contains(function, name.substr(0, name.find_first_of("<(")));
}

Breakpoint fromConsole(const Installed& installed) {
    Breakpoint breakpoint{.id = BreakpointId{-static_cast<int>(installed.number)},
                          .kind = BreakpointKind::Console,
                          .function = installed.place};
    if (const auto parsed = parseBreakpoint(installed.place); installed.ordinary && !installed.place.starts_with('*')) {
        if (parsed) {
            breakpoint.kind = parsed->kind;
            breakpoint.function = parsed->function;
            breakpoint.file = parsed->file;
            breakpoint.line = parsed->line;
        }
        if (breakpoint.kind != BreakpointKind::Function && !installed.locations.empty()) {
            const auto& location = installed.locations.front();
            breakpoint = {.id = breakpoint.id, .file = location.file, .line = parsed ? parsed->line : location.line};
        }
    }
    breakpoint.enabled = installed.enabled;
    breakpoint.condition = installed.condition;
    return breakpoint;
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
            // cuda-gdb halts only at the launches that are queued after it was told to, so later is too late.
            const bool awaits = wanted.launch && hasPlace(wanted.kind) && !m_programStarted;
            entry.launchWait = awaits ? LaunchWait::Awaiting : LaunchWait::None;
            entry.countsLate = wanted.launch && m_programStarted && !m_countingSinceStart;
        }
        if (!wanted.enabled && entry.awaitsLaunch())
            entry.launchWait = LaunchWait::None;
        entry.statusStale = entry.statusStale || entry.wanted != wanted;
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
    if (!m_needsSync)
        WG_CHECK(publish());
    if (!std::exchange(m_needsSync, false))
        return Done{};
    for (const auto number : std::exchange(m_obsolete, {}))
        WG_CHECK(m_debugger.breakpoints().remove(number));

    debugger::StopSettings settings{.announceLaunches = m_countingSinceStart};
    for (auto& entry : m_entries) {
        entry.refusal.clear();
        if (const auto synced = syncEntry(entry); !synced) {
            if (synced.error().kind != ErrorKind::BadInput)
                return synced;
            entry.refusal = synced.error().message;
            if (const auto installed = std::exchange(entry.installed, std::nullopt))
                WG_CHECK(m_debugger.breakpoints().remove(installed->number));
        }
        settings.announceLaunches |= entry.wanted.launch.has_value();
        settings.atKernelEntry |= entry.awaitsLaunch();
        if (entry.wanted.enabled) {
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

    WG_TRY(condition, fullCondition(entry.wanted));
    if (entry.conditionWaits && entry.statusStale)
        WG_CHECK(assess(entry));
    entry.conditionWaits = entry.conditionWaits && entry.addresses.empty();
    if (!entry.conditionWaits && condition != entry.installed->condition) {
        entry.conditionIsNew = entry.statusStale = true;
        WG_TRY(changed, m_debugger.breakpoints().setCondition(entry.installed->number, condition));
        entry.installed = std::move(changed);
        entry.conditionObjection.clear();
    }
    if (entry.isArmed() != entry.installed->enabled) {
        WG_CHECK(m_debugger.breakpoints().setEnabled(entry.installed->number, entry.isArmed()));
        entry.installed->enabled = entry.isArmed();
    }
    return switchBarred(entry);
}

/// For a breakpoint that has other locations too, such as the host's in a `__host__ __device__` function.
Status BreakpointTable::switchBarred(Entry& entry) {
    auto& locations = entry.installed->locations;
    for (std::size_t index = 0; index < locations.size() && locations.size() > 1; ++index) {
        const auto address = locations[index].address;
        const bool off = !entry.blocked && entry.barred.contains(address);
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
    WG_TRY(installed, wanted.kind == BreakpointKind::Line ? m_debugger.breakpoints().insertAtLine(file, wanted.line)
                                                          : m_debugger.breakpoints().insertAtFunction(wanted.function));
    entry.installed = installed;
    entry.conditionWaits = installed.locations.empty();
    update(installed);
    return Done{};
}

Result<std::string> BreakpointTable::nameForDebugger(const std::string& file) {
    if (!m_sources) {
        WG_TRY(sources, m_debugger.sourceFiles());
        m_sources = std::move(sources);
    }
    // cuda-gdb matches a relative name against the ends of the recorded ones, and "./" or "../" against nothing.
    const bool fromWindows = isWindowsPath(file);
    if (!fromWindows && !file.starts_with('/') && !file.starts_with("./") && !file.starts_with("../"))
        return file;
    const std::string path = fromWindows ? file : os::absolute(file).lexically_normal().native();
    // The front end's own copy, on another machine.
    const bool isElsewhere = fromWindows || !os::exists(path);
    std::vector<std::string> moved;
    for (const auto& source : *m_sources) {
        if (source == path)
            return path;
        // A copy stands for its original, while another file of the same name does not.
        if (baseName(source) == baseName(path) &&
            (isElsewhere || !os::exists(source) || os::readFile(source) == os::readFile(path)))
            moved.push_back(source);
    }
    return isElsewhere && moved.empty() ? std::string(baseName(path)) : recordedName(path, moved);
}

void BreakpointTable::update(const Installed& installed) {
    Entry* entry = find(installed.number);
    if (entry == nullptr)
        return;
    entry->installed = installed;
    entry->statusStale = true;
    for (auto& location : entry->installed->locations) {
        if (entry->switchedOff.contains(location.address))
            location.state = CodeLocation::State::Enabled;
        entry->sightings.hostStub |= location.state == CodeLocation::State::Disabled;
        // Once the program runs, only device code has lines but no address.
        entry->sightings.deviceCode |= m_programStarted && location.address == 0 && location.line > 0;
    }
}

void BreakpointTable::noteDeleted(debugger::BreakpointNumber number) {
    if (std::erase_if(m_entries,
                      [&](const Entry& entry) { return entry.installed && entry.installed->number == number; }) > 0)
        announceEdits();
}

Status BreakpointTable::adoptConsoleEdits() {
    WG_TRY(all, m_debugger.breakpoints().list());
    bool edited = false;
    for (const auto& installed : all) {
        Entry* entry = find(installed.number);
        if (entry == nullptr) {
            entry = &m_entries.emplace_back(Entry{.wanted = fromConsole(installed), .installed = installed});
            edited = true;
        }
        if (installed.enabled != entry->isArmed()) {
            entry->wanted.enabled = installed.enabled;
            entry->launchWait = entry->awaitsLaunch() ? LaunchWait::Awaiting : LaunchWait::None;
            edited = true;
        }
        const auto condition = entry->conditionWaits ? std::string() : fullCondition(entry->wanted);
        if (condition && *condition != installed.condition) {
            entry->conditionWaits = false;
            entry->wanted.threads = {};
            entry->wanted.condition = installed.condition;
            edited = true;
        }
        update(installed);
    }
    if (edited)
        announceEdits();
    return publish();
}

void BreakpointTable::announceEdits() {
    std::vector<Breakpoint> breakpoints;
    for (const auto& entry : m_entries)
        breakpoints.push_back(entry.wanted);
    m_listener.breakpointsEdited(breakpoints);
}

Status BreakpointTable::publish() {
    for (auto& entry : m_entries) {
        if (!std::exchange(entry.statusStale, false))
            continue;
        WG_TRY(status, assess(entry));
        m_needsSync = m_needsSync || (entry.conditionWaits && !entry.addresses.empty());
        status.hits = entry.status.hits;
        entry.everBound = entry.everBound || status.state != BindState::Waiting;
        if (status == entry.status)
            continue;
        entry.status = status;
        m_listener.breakpointChanged(status);
        if (status.state == BindState::Moved)
            m_listener.found(explain::movedFinding(entry.wanted, status.line));
    }
    return Done{};
}

void BreakpointTable::reassess() {
    for (auto& entry : m_entries)
        entry.statusStale = true;
}

Result<BreakpointStatus> BreakpointTable::assess(Entry& entry) {
    entry.addresses.clear();
    if (!entry.refusal.empty())
        return BreakpointStatus{.id = entry.wanted.id, .state = BindState::Failed, .reason = entry.refusal};
    if (entry.wanted.kind == BreakpointKind::EveryLaunch && !m_guard.reason().empty())
        return BreakpointStatus{
            .id = entry.wanted.id, .state = BindState::Blocked, .reason = "A launch passes when " + m_guard.reason()};
    if (!hasPlace(entry.wanted.kind) || !entry.installed)
        return BreakpointStatus{.id = entry.wanted.id, .state = BindState::Bound};

    WG_TRY(locations, realLocations(entry));
    WG_TRY(decided, takeBarred(entry, locations));
    if (!decided)
        return entry.status;
    if (entry.blocked)
        return BreakpointStatus{
            .id = entry.wanted.id, .state = BindState::Blocked, .reason = "Disabled, as " + m_guard.reason()};
    for (const auto& location : locations) {
        if (location.state == CodeLocation::State::Enabled && location.address != 0)
            entry.addresses.push_back(location.address);
    }
    auto status = bindingOf(entry.wanted, locations);
    if (status.state == BindState::Failed) {
        if (entry.conditionObjection.empty()) {
            WG_TRY(objection,
                   m_debugger.breakpoints().explainCondition(entry.installed->number, entry.installed->condition));
            entry.conditionObjection = objection;
        }
        if (!entry.conditionObjection.empty())
            status.reason = "The condition cannot be used there: " + entry.conditionObjection;
    } else if (!entry.barred.empty()) {
        status.reason = "Disabled where " + m_guard.reason();
    } else if (status.state == BindState::Bound && entry.countsLate) {
        status.reason = "Launches are counted from when the limit was set. Restart to count from the beginning.";
    }
    return status;
}

Result<std::vector<CodeLocation>> BreakpointTable::realLocations(Entry& entry) {
    std::vector<CodeLocation> real;
    for (const auto& location : entry.installed->locations) {
        const bool byLine = entry.wanted.kind == BreakpointKind::Line;
        if (!byLine && !contains(entry.installed->place, entry.wanted.function) &&
            !isInScope(location.function, entry.wanted.function))
            continue;
        const bool doubtful =
            !byLine || location.line != entry.wanted.line || location.state == CodeLocation::State::ConditionInvalid;
        if (doubtful && location.address != 0 && location.state != CodeLocation::State::Disabled &&
            mayHoldDeviceCode(location.file)) {
            WG_TRY(standIn, m_debugger.breakpoints().isStandIn(location, byLine ? entry.wanted.line : location.line));
            if (standIn)
                continue;
        }
        real.push_back(location);
    }
    return real;
}

/// Moves the barred ones out of `locations`. False when that cannot be decided until the program halts.
Result<bool> BreakpointTable::takeBarred(Entry& entry, std::vector<CodeLocation>& locations) {
    std::set<std::uint64_t> barred;
    bool anyAllowed = false;
    for (const auto& location : locations) {
        if (location.address == 0 || location.state == CodeLocation::State::Disabled)
            continue;
        const auto ruling = m_guard.ruleOn(location.address, location.function);
        if (!ruling || *ruling == CdpGuard::Ruling::NeedsHalt) {
            entry.statusStale = m_wantsHalt = true;
            return ruling ? Result<bool>(false) : ruling.error();
        }
        if (*ruling == CdpGuard::Ruling::Barred)
            barred.insert(location.address);
        else
            anyAllowed = true;
    }
    std::erase_if(locations, [&](const CodeLocation& location) { return barred.contains(location.address); });
    const bool blocked = !anyAllowed && (!barred.empty() || m_guard.isForetold(entry.wanted));
    if (blocked != entry.blocked || (!blocked && barred != entry.barred)) {
        m_needsSync = m_barsChanged = true;
        m_wantsHalt = m_wantsHalt || m_debugger.isRunning();
    }
    entry.blocked = blocked;
    entry.barred = std::move(barred);
    return true;
}

void BreakpointTable::reportNeverBound() {
    for (auto& entry : m_entries) {
        if (entry.everBound || !entry.wanted.enabled)
            continue;
        const auto finding = explain::neverBoundFinding(entry.wanted, entry.sightings);
        entry.status = {.id = entry.wanted.id, .state = BindState::NeverBound, .reason = finding.message};
        m_listener.breakpointChanged(entry.status);
        m_listener.found(finding);
    }
}

BreakpointTable::Entry* BreakpointTable::find(debugger::BreakpointNumber number) {
    const auto found = std::find_if(m_entries.begin(), m_entries.end(), [&](const Entry& entry) {
        return entry.installed && entry.installed->number == number;
    });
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

void BreakpointTable::setLaunchWait(Entry& entry, LaunchWait wait) {
    entry.launchWait = wait;
    m_needsSync = true;
}

} // namespace warpglass::session
