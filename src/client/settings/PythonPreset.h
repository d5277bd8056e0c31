#pragma once

#include "model/Launch.h"

#include <QString>

namespace warpglass::client {

/// Runs a script with the virtual environment that is active or lies beside it, or else with `python3`.
/// CuPy and Numba are told to compile their kernels for debugging.
Launch pythonLaunch(const QString& script);

/// Empty unless the launch runs a Python script.
std::string scriptOf(const Launch& launch);

} // namespace warpglass::client
