#pragma once

#include "binary/Program.h"
#include "model/Checkup.h"

namespace warpglass::binary {

struct Placement {
    Forecast forecast;
    const DeviceModule* module = nullptr; ///< Where it binds in device code.
};

/// Where cuda-gdb will bind a breakpoint on a line or a function. The program must have been read with its host code.
Placement forecast(const Program& program, const Breakpoint& breakpoint);

} // namespace warpglass::binary
