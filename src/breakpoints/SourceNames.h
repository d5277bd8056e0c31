#pragma once

#include <string>
#include <vector>

namespace warpglass::breakpoints {

/// The name under which cuda-gdb finds the source file that the user means.
///
/// The user's path may be relative, lead through symbolic links, have Windows' backslashes, or name a copy of the file.
/// `sources` are the paths in the debug information that is loaded so far; the file may be in a library that is not.
std::string sourceNameForDebugger(const std::string& typed, const std::vector<std::string>& sources);

} // namespace warpglass::breakpoints
