#pragma once

#include "playback/Playback.h"

namespace warpglass::playback {

/// Returns an expression such as "tile[4].x" for what a load or a store touches. The expression holds in the user's
/// innermost frame at that moment.
///
/// The name is that of the array or the pointer which the code has indexed. The address alone would not tell, as an
/// index beyond one array's end can reach another. There is no name unless the access is exactly one element or member.
std::optional<std::string> nameOfAccess(const Playback& playback, const RecordedMemory::Touch& access);

} // namespace warpglass::playback
