#pragma once

#include "client/settings/ConfigFile.h"

namespace warpglass::client {

/// Imports the configurations of Nsight's types `cuda-gdb` and `cuda-gdbserver`, and of the type `cppdbg`. It returns
/// nothing if the JSON is a settings file of Warpglass.
Result<std::optional<ConfigFile>> parseLaunchJson(const std::string& text, const QString& path,
                                                  const QString& openFile);

} // namespace warpglass::client
