#pragma once

#include "base/Release.h"
#include "model/Remote.h"

#include <vector>

/// What is installed and allowed on a target.
namespace warpglass {

struct CudaGdb {
    std::string path;
    std::optional<Release> version; ///< The version is absent when this cuda-gdb does not run.
    std::string trouble;            ///< What it printed when it failed to run.
};

struct TraceRights {
    std::string refusal; ///< Why not even a child process can be traced; empty if one can.
    int yamaScope = 0;
    bool privileged = false; ///< The agent has CAP_SYS_PTRACE.
};

struct Tracee {
    RunningProcess process;
    bool isOurs = true;
    int tracer = 0; ///< The id of the process that is already debugging it, or 0.
};

struct Installation {
    std::vector<CudaGdb> debuggers; ///< The one that is used comes first.
    std::string noDebugger;         ///< The reason why `debuggers` is empty.
    std::vector<std::string> missingTools;
    std::optional<Release> nvcc;
    TraceRights rights;

    std::optional<Release> cudaGdbVersion() const {
        return debuggers.empty() ? std::nullopt : debuggers.front().version;
    }
};

} // namespace warpglass
