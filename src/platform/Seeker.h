#pragma once

#include <string>
#include <vector>

namespace warpglass::platform {

/// Has the agent run `seek`, with the three parts of `Seeking` as its further arguments.
constexpr auto seekFlag = "--seek";

struct Seeking {
    std::string wanted;                ///< The name of a program's file, or of a Python script.
    std::string report;                ///< A file that gets the name of each program that is started, one on a line.
    std::vector<std::string> launcher; ///< A path, and its arguments.
};

/// Runs the launcher until one of its descendants starts the wanted program. That one is held before its first
/// instruction, and this process becomes the program in its place. Returns only if that fails, with an exit status.
int seek(const Seeking& seeking);

} // namespace warpglass::platform
