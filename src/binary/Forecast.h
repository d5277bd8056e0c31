#pragma once

#include "binary/Program.h"
#include "model/Checkup.h"

namespace warpglass::binary {

struct Placement {
    Forecast forecast;
    const DeviceModule* module = nullptr; ///< The module in which the breakpoint binds, if it is in device code.
};

/// Predicts where cuda-gdb will bind a line or function breakpoint. It needs a program read with `WithHostCode`.
Placement forecast(const Program& program, const Breakpoint& breakpoint);

} // namespace warpglass::binary
