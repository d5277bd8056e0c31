#pragma once

#include "base/Result.h"

#include <QString>

namespace warpglass::client {

/// Starts the user's editor at a line. {file} and {line} in `command` are replaced, and without {file} the path is
/// appended. With an empty command, the first installed one of some well-known editors is used.
Status openInEditor(const std::string& command, const QString& path, int line);

} // namespace warpglass::client
