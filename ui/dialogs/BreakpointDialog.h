#pragma once

#include "client/session/BreakpointList.h"

class QWidget;

namespace warpglass::ui {

/// Opens a dialog for a breakpoint. Accepting it updates the breakpoint in the list, or adds it if it is new.
void editBreakpoint(QWidget* parent, client::BreakpointList& list, const Breakpoint& breakpoint);

} // namespace warpglass::ui
