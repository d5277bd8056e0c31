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
    std::string path; ///< The path is absolute.
    std::vector<FolderEntry> entries;
    std::string fileName; ///< If the requested path was not a folder, this is its name within this folder.
};

struct RunningProcess {
    int id = 0;
    std::string name;
    std::string user;
    std::string commandLine;
    bool usesGpu = false; ///< The process has the driver open. This cannot be seen for other users' processes.
};

/// A cuda-gdbserver that is running the program.
struct DebugServer {
    std::string address; ///< "HOST:PORT"; empty for none.
    std::string sysroot; ///< A copy of that machine's libraries. Without one they are fetched, which is slow.
    bool operator==(const DebugServer&) const = default;
};

Status validate(const DebugServer& server);

/// True for a valid host name, address or ssh alias that cannot be mistaken for a command-line option.
bool isHostName(std::string_view name);

} // namespace warpglass
