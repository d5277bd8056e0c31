#pragma once

#include "client/settings/Settings.h"

namespace warpglass::client {

/// A three-way merge, for windows that share the settings file. This window has changed `base` into `ours`, and the
/// file now holds `theirs`. What either side added, changed or removed is kept; where both set one value, ours wins.
Settings mergeSettings(const Settings& base, const Settings& ours, const Settings& theirs);

} // namespace warpglass::client
