#pragma once

#include "client/session/BreakpointList.h"

namespace warpglass::ui {

/// A breakpoint's icon. Each kind has its own shape, so that the user need not tell them apart by colour.
enum class Marker { Plain, Limited, OnGpu, Logging, Waiting, Moved, Failed, Disabled };

/// How a breakpoint is shown, in the margin and in the list alike.
struct BreakpointLook {
    Marker marker = Marker::Plain;
    QString limits; ///< The breakpoint's thread ranges, condition, launch, first hit and log message, as text.
    QString state;
    QString reason;
    int movedTo = 0;

    QString toolTip() const;
};

BreakpointLook lookOf(const Breakpoint& breakpoint, const client::BreakpointList& list);

} // namespace warpglass::ui
