#pragma once

#include "symbols/SourceIndex.h"

namespace warpglass::symbols {

/// Adds one file's regions and declarations to the global namespace. It adds nothing if the braces do not pair up, as
/// when both branches of an `#if` open one.
void readRegions(const std::vector<SourceToken>& tokens, Region& root);

} // namespace warpglass::symbols
