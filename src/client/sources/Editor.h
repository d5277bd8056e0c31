#pragma once

#include "base/Result.h"

#include <QString>

namespace warpglass::client {

/// Starts the user's editor on a line. In `command`, {file} and {line} stand for those; the file goes last if it has
/// no {file}. With no command, the first of some well-known editors that is installed serves.
Status openInEditor(const std::string& command, const QString& path, int line);

} // namespace warpglass::client
