#pragma once

#include <string_view>

namespace warpglass::agent {

/// The injected library of `src/inject`. The agent carries it, so that a target needs no other file.
std::string_view libraryImage();

} // namespace warpglass::agent
