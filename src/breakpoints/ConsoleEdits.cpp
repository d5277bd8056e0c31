#include "breakpoints/ConsoleEdits.h"

namespace warpglass::breakpoints {
namespace {

Breakpoint fromConsole(const EngineBreakpoint& installed, Lifetime lifetime) {
    Breakpoint breakpoint{.id = BreakpointId{-static_cast<int>(installed.number)},
                          .kind = BreakpointKind::Console,
                          .function = installed.place};
    if (lifetime == Lifetime::Saved && installed.ordinary && !installed.place.starts_with('*')) {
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

void announceEdits(BreakpointTable& table, engine::Listener& listener) {
    std::vector<Breakpoint> all;
    for (const auto& entry : table.entries())
        all.push_back(entry.wanted());
    listener.breakpointsEdited(all);
}

} // namespace

void noteDeleted(BreakpointNumber number, BreakpointTable& table, engine::Listener& listener) {
    const auto isIt = [&](const auto& each) { return each.installed() && each.installed()->number == number; };
    if (std::erase_if(table.entries(), isIt) > 0)
        announceEdits(table, listener);
}

Status adoptConsoleEdits(engine::Breakpoints& own, BreakpointTable& table, engine::Listener& listener,
                         Lifetime lifetime) {
    WG_TRY(all, own.list());
    bool edited = false;
    for (const auto& installed : all) {
        auto* entry = table.find(installed.number);
        if (entry == nullptr) {
            entry = &table.entries().emplace_back();
            entry->want(fromConsole(installed, lifetime), true);
            entry->update(installed, table.hasProgramStarted());
            edited = true;
        }
        if (installed.enabled != entry->isInserted()) {
            entry->adoptConsoleSwitch(installed.enabled);
            edited = true;
        }
        const auto condition =
            entry->stage() == TrackedBreakpoint::Stage::Placed ? entry->conditionForEngine() : std::string();
        if (condition && *condition != installed.condition) {
            entry->adoptConsoleCondition(installed.condition);
            edited = true;
        }
        table.update(installed);
    }
    if (edited)
        announceEdits(table, listener);
    return Done{};
}

} // namespace warpglass::breakpoints
