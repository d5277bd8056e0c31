#pragma once

#include "model/Remote.h"
#include "protocol/Messages.h"

/// The requests for the target's files and processes.
namespace warpglass::protocol {

/// Lists a folder or, for a file, the folder that contains it. An empty path means the agent's working directory.
struct ListFolder : Request<"warpglass/folder", Folder> {
    std::string path;
};

struct FileContent {
    std::string data; ///< Base64.
};

/// Reads a source file from the target. Files over 32 MiB are refused.
struct ReadFile : Request<"warpglass/readFile", FileContent> {
    std::string path;
};

struct Uploaded {
    std::string path; ///< Empty until the whole file is there.
};

/// Sends one piece of a file to the agent's private folder. The pieces must come in order. A request with no data asks
/// whether the file is already there.
struct Upload : Request<"warpglass/upload", Uploaded> {
    std::string key; ///< Hexadecimal digits that change when the file does.
    std::string fileName;
    std::uint64_t size = 0;
    std::uint64_t offset = 0;
    std::string data; ///< Base64.
};

struct ProcessList {
    std::vector<RunningProcess> processes;
};

struct ListProcesses : Request<"warpglass/processes", ProcessList> {};

/// Tells an agent in WSL what Windows knows of the same machine.
struct DescribeHost : Request<"warpglass/host"> {
    GpuList machine;
};

} // namespace warpglass::protocol
