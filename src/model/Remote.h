#pragma once

#include "base/Result.h"

#include <cstdint>
#include <vector>

/// What a front end sees of the target's files and processes.
namespace warpglass {

struct FolderEntry {
    std::string name;
    bool isFolder = false;
    bool isExecutable = false;
};

struct Folder {
    std::string path; ///< Absolute.
    std::vector<FolderEntry> entries;
    std::string fileName; ///< When what was asked for is no folder: its name in this one.
};

struct RunningProcess {
    int id = 0;
    std::string name;
    std::string user;
    std::string commandLine;
    bool usesGpu = false; ///< It has the driver open. That cannot be seen of other users' processes.
};

/// A cuda-gdbserver that has the program.
struct DebugServer {
    std::string address; ///< "HOST:PORT"; empty for none.
    std::string sysroot; ///< A copy of that machine's libraries. Without one they are fetched, which is slow.
    bool operator==(const DebugServer&) const = default;
};

Status validate(const DebugServer& server);

/// True for what can be a host's name or address, or an alias in ssh's configuration, and can be no option.
bool isHostName(std::string_view name);

} // namespace warpglass
