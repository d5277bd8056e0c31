#pragma once

#include "client/settings/ConfigFile.h"
#include "client/settings/EditorWorkspace.h"

namespace warpglass::client {

/// Takes the configurations of Nsight's types `cuda-gdb` and `cuda-gdbserver`, and of `cppdbg`.
/// Gives nothing for JSON that is Warpglass's own.
Result<std::optional<ConfigFile>> parseLaunchJson(const std::string& text, const QString& path,
                                                  const QString& openFile);

} // namespace warpglass::client
