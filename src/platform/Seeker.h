#pragma once

#include <string>
#include <vector>

namespace warpglass::platform {

/// This flag makes the agent run `seek`, with the three fields of `Seeking` as its further arguments.
constexpr auto seekFlag = "--seek";

struct Seeking {
    std::string wanted;                ///< The name of a program's file, or of a Python script.
    std::string report;                ///< A file that gets the name of each program that is started, one on a line.
    std::vector<std::string> launcher; ///< The launcher's path, followed by its arguments.
};

/// Runs the launcher until one of its descendants starts the wanted program. That process is held before its first
/// instruction, and this process executes the program in its place. Returns an exit status, and only if that fails.
int seek(const Seeking& seeking);

} // namespace warpglass::platform
