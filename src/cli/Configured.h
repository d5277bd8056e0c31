#pragma once

#include "cli/Options.h"

namespace warpglass::cli {

/// Fills in, from a file's configuration, all that the options leave open. Takes "FILE[:NAME]".
/// Its commands are left out unless they are the user's own, or trusted. With `keepsTarget`, so is its target.
Status applyConfiguration(Options& options, const std::string& spec, bool isTrusted, bool keepsTarget);

} // namespace warpglass::cli
