// The part of `BreakpointTable` that follows what the user does in cuda-gdb's console.
#include "session/BreakpointTable.h"

namespace warpglass::session {
namespace {

using debugger::Installed;

Breakpoint fromConsole(const Installed& installed, BreakpointTable::Lifetime lifetime) {
    Breakpoint breakpoint{.id = BreakpointId{-static_cast<int>(installed.number)},
                          .kind = BreakpointKind::Console,
                          .function = installed.place};
    if (lifetime == BreakpointTable::Lifetime::Saved && installed.ordinary && !installed.place.starts_with('*')) {
        const auto parsed = parseBreakpoint(installed.place);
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

void BreakpointTable::noteDeleted(debugger::BreakpointNumber number) {
    if (std::erase_if(m_entries,
                      [&](const Entry& entry) { return entry.installed && entry.installed->number == number; }) > 0)
        announceEdits();
}

Status BreakpointTable::adoptConsoleEdits(Lifetime lifetime) {
    WG_TRY(all, m_debugger.breakpoints().list());
    bool edited = false;
    for (const auto& installed : all) {
        Entry* entry = find(installed.number);
        if (entry == nullptr) {
            entry = &m_entries.emplace_back(Entry{.wanted = fromConsole(installed, lifetime), .installed = installed});
            edited = true;
        }
        if (installed.enabled != entry->isInserted()) {
            entry->wanted.enabled = installed.enabled;
            entry->isParked = false;
            edited = true;
        }
        const auto condition =
            entry->conditionWaits || entry->seeksInstruction ? std::string() : fullCondition(entry->wanted);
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

} // namespace warpglass::session
