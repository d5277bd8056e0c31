#include "debugger/Toolkit.h"

#include "core/Text.h"
#include "os/Process.h"

namespace warpglass::debugger {
namespace {

/// Where `scripts/setup` puts the parts that the machine's toolkit lacks.
std::vector<os::Path> fetchedToolkits() {
    return {os::ownExecutable().parent_path().parent_path() / "toolkit",
            os::userFolder("XDG_DATA_HOME", ".local/share") / "warpglass/toolkit"};
}

std::vector<os::Path> toolkits() {
    std::vector<os::Path> roots{os::environmentValue("CUDA_HOME"), os::environmentValue("CUDA_PATH"), "/usr/local/cuda",
                                "/opt/cuda"};
    std::erase_if(roots, [](const os::Path& root) { return root.empty(); });
    for (auto& fetched : fetchedToolkits())
        roots.push_back(std::move(fetched));
    return roots;
}

} // namespace

Result<os::Path> findCudaGdb(const std::string& named) {
    if (!named.empty()) {
        const auto path = contains(named, "/") ? os::absolute(named) : os::findOnPath(named).value_or(os::Path());
        if (os::isExecutableFile(path))
            return path;
        return Error{ErrorKind::Unavailable, concat("cuda-gdb was not found: ", named, " is not an executable file.")};
    }
    if (auto onPath = os::findOnPath("cuda-gdb"))
        return *onPath;
    for (const auto& root : toolkits()) {
        if (auto candidate = root / "bin/cuda-gdb"; os::isExecutableFile(candidate))
            return candidate;
    }
    return Error{ErrorKind::Unavailable, "cuda-gdb was not found on PATH, nor in CUDA_HOME or /usr/local/cuda."};
}

std::string toolSearchPath(const os::Path& cudaGdb) {
    std::vector<std::string> folders{cudaGdb.parent_path(), os::environmentValue("PATH")};
    for (const auto& root : toolkits())
        folders.push_back(root / "bin");
    std::erase(folders, "");
    return join(folders, ":");
}

} // namespace warpglass::debugger
