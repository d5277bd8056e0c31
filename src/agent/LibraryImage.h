#pragma once

#include <string_view>

namespace warpglass::agent {

/// Returns the bytes of the library of `src/inject`. The agent embeds it, so that a target needs no other file.
std::string_view libraryImage();

} // namespace warpglass::agent
