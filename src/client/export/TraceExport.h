#pragma once

#include "base/Result.h"
#include "model/Activity.h"

#include <QString>

namespace warpglass::client {

/// Writes Chrome's trace JSON, with a process for each GPU and a thread for each stream. Activities without a time are
/// left out. The file is replaced in one step, or not at all.
Status exportChromeTrace(const std::vector<Activity>& activities, const QString& path);

} // namespace warpglass::client
