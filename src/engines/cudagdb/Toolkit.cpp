#include "engines/cudagdb/Toolkit.h"

#include "base/Text.h"
#include "platform/CommandOutput.h"

#include <set>

namespace warpglass::cudagdb {
namespace {

std::vector<platform::Path> toolkits() {
    std::vector<platform::Path> roots{platform::environmentValue("CUDA_HOME"), platform::environmentValue("CUDA_PATH"),
                                      "/usr/local/cuda", "/opt/cuda"};
    std::erase_if(roots, [](const platform::Path& root) { return root.empty(); });
    for (auto& versioned : platform::entriesOf("/usr/local", "cuda-"))
        roots.push_back(std::move(versioned));
    // `scripts/setup` puts the parts that the machine's toolkit lacks into one of these two folders.
    roots.push_back(platform::ownExecutable().parent_path().parent_path() / "toolkit");
    roots.push_back(platform::userFolder("XDG_DATA_HOME", ".local/share") / "warpglass/toolkit");
    return roots;
}

} // namespace

Result<std::vector<platform::Path>> findCudaGdbs(const std::string& named) {
    if (!named.empty()) {
        const auto path =
            contains(named, "/") ? platform::absolute(named) : platform::findOnPath(named).value_or(platform::Path());
        if (platform::isExecutableFile(path))
            return std::vector{path};
        return Error{ErrorKind::Unavailable, concat("cuda-gdb was not found: ", named, " is not an executable file.")};
    }
    std::vector<platform::Path> found;
    std::set<platform::Path> seen;
    const auto searchPath = toolSearchPath({});
    for (const auto folder : split(searchPath, ':')) {
        auto path = platform::Path(folder) / "cuda-gdb";
        if (path.is_absolute() && platform::isExecutableFile(path) && seen.insert(platform::resolved(path)).second)
            found.push_back(std::move(path));
    }
    if (found.empty())
        return Error{ErrorKind::Unavailable, "cuda-gdb was not found on PATH, nor in CUDA_HOME or /usr/local/cuda."};
    return found;
}

Result<std::vector<CudaGdb>> askVersions(platform::EventLoop& loop, Supervisor& supervisor,
                                         const std::vector<platform::Path>& paths) {
    constexpr std::size_t longestTrouble = 200;
    std::vector<platform::Command> commands;
    for (const auto& path : paths)
        commands.push_back({{path, "--version"}});
    WG_TRY(answers, platform::capture(loop, supervisor, commands, std::chrono::seconds(20)));
    std::vector<CudaGdb> debuggers;
    for (const auto& answer : answers) {
        const auto& output = answer.output;
        // The first line may come from the toolkit's wrapper script, and the wording differs between releases.
        auto& debugger = debuggers.emplace_back(CudaGdb{paths[debuggers.size()]});
        for (const char* lead : {"(R) cuda-gdb ", "CUDA Toolkit ", "CUDA Debugger\n"}) {
            if (!debugger.version)
                debugger.version = parseRelease(between(output, lead, "\n").value_or(""));
        }
        if (!debugger.version)
            debugger.trouble =
                trim(output).empty() ? "nothing." : output.substr(0, std::min(output.find('\n'), longestTrouble));
    }
    return debuggers;
}

std::string toolSearchPath(const platform::Path& cudaGdb) {
    std::vector<std::string> folders{cudaGdb.parent_path(), platform::environmentValue("PATH")};
    for (const auto& root : toolkits())
        folders.push_back(root / "bin");
    std::erase(folders, "");
    return join(folders, ":");
}

} // namespace warpglass::cudagdb
