#pragma once

#include "base/Release.h"
#include "model/Remote.h"

#include <vector>

/// What is installed and allowed on a target.
namespace warpglass {

struct CudaGdb {
    std::string path;
    std::optional<Release> version; ///< Absent when it does not run.
    std::string trouble;            ///< What it printed then.
};

struct TraceRights {
    std::string refusal; ///< Why not even a child can be traced.
    int yamaScope = 0;
    bool privileged = false; ///< Has CAP_SYS_PTRACE.
};

struct Tracee {
    RunningProcess process;
    bool isOurs = true;
    int tracer = 0; ///< The process that is debugging it.
};

struct Installation {
    std::vector<CudaGdb> debuggers; ///< The one that is used comes first.
    std::string noDebugger;         ///< Why there is none.
    std::vector<std::string> missingTools;
    std::optional<Release> nvcc;
    TraceRights rights;

    std::optional<Release> cudaGdbVersion() const {
        return debuggers.empty() ? std::nullopt : debuggers.front().version;
    }
};

} // namespace warpglass
