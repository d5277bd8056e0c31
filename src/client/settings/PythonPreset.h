#pragma once

#include "model/Launch.h"

#include <QString>

namespace warpglass::client {

/// Returns a launch that runs a script in the active virtual environment, in one beside it, or else with `python3`.
/// CuPy and Numba are told to compile their kernels for debugging.
Launch pythonLaunch(const QString& script);

/// Returns the path of the Python script that a launch runs, or an empty string if it runs none.
std::string scriptOf(const Launch& launch);
/// Two launches of Python are the same program only if they run the same script.
bool isSameProgram(const Launch& one, const Launch& other);

} // namespace warpglass::client
