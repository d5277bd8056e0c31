#pragma once

#include "breakpoints/BreakpointTable.h"

namespace warpglass::breakpoints {

/// How long a breakpoint that was made in the console lasts.
enum class Lifetime { Run, Saved };

/// Takes over what the user has done to breakpoints in the engine's console.
Status adoptConsoleEdits(engine::Breakpoints& own, BreakpointTable& table, engine::Listener& listener,
                         Lifetime lifetime);

/// Drops the breakpoint that the engine has deleted, if it is one of the table's.
void noteDeleted(BreakpointNumber number, BreakpointTable& table, engine::Listener& listener);

} // namespace warpglass::breakpoints
