#include "explain/AttachRules.h"

#include "base/Text.h"

namespace warpglass::explain {

/// With this value, Yama lets no process attach, and cannot be changed until the machine restarts.
constexpr int yamaNoAttach = 3;

std::optional<Finding> whyNoAttach(const Tracee& tracee, const TraceRights& rights, Platform platform,
                                   const std::optional<Release>& cudaGdb) {
    const auto& process = tracee.process;
    const auto refuse = [&](const std::string& why, std::string remedy) {
        return Finding{FindingCode::DebuggingUnavailable,
                       concat("Cannot attach to ", process.name, " (", process.id, "): ", why), std::move(remedy)};
    };
    if (tracee.tracer != 0)
        return refuse(concat("process ", tracee.tracer, " is debugging it already."), "Detach that debugger first.");
    if (!tracee.isOurs && !rights.privileged)
        return refuse(concat("it belongs to ", process.user, "."), "Log in to the target as that user.");
    if (rights.yamaScope == yamaNoAttach || (rights.yamaScope > 0 && !rights.privileged))
        return refuse(concat("Yama's ptrace_scope is ", rights.yamaScope, "."), yamaRemedy(rights.yamaScope));
    if (!rights.refusal.empty())
        return refuse(concat("ptrace is refused (", rights.refusal, ")."),
                      "In a container, start it with --cap-add=SYS_PTRACE.");
    if (platform == Platform::Wsl && process.usesGpu && cudaGdb >= Release{13, 1})
        return refuse("in WSL, CUDA 13.1 and later cannot attach to a GPU program.",
                      "Launch the program from Warpglass, or attach on a Linux machine.");
    return std::nullopt;
}

std::string yamaRemedy(int scope) {
    return scope == yamaNoAttach ? "Set kernel.yama.ptrace_scope to 0 in /etc/sysctl.d, and restart the machine."
                                 : "Run: sudo sysctl kernel.yama.ptrace_scope=0";
}

} // namespace warpglass::explain
