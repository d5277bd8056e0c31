#pragma once

#include "client/session/BreakpointList.h"

namespace warpglass::ui {

/// Each has a shape of its own, so that none is told by colour alone.
enum class Marker { Plain, Limited, OnGpu, Logging, Waiting, Moved, Failed, Disabled };

/// How a breakpoint is shown, in the margin and in the list alike.
struct BreakpointLook {
    Marker marker = Marker::Plain;
    QString limits; ///< Its ranges, condition, launch and first hit.
    QString state;
    QString reason;
    int movedTo = 0;

    QString toolTip() const;
};

BreakpointLook lookOf(const Breakpoint& breakpoint, const client::BreakpointList& list);

} // namespace warpglass::ui
