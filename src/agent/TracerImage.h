#pragma once

#include <string_view>

namespace warpglass::agent {

/// The library of `src/tracer`. The agent carries it, so that a target needs no other file.
std::string_view tracerImage();

} // namespace warpglass::agent
