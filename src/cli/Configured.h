#pragma once

#include "cli/Options.h"

namespace warpglass::cli {

/// Fills in the options that were not given from the configuration that `spec` names as "FILE[:NAME]". The commands in
/// it are left out unless they are the user's own or `isTrusted`. With `keepsTarget`, its target is ignored.
Status applyConfiguration(Options& options, const std::string& spec, bool isTrusted, bool keepsTarget);

} // namespace warpglass::cli
