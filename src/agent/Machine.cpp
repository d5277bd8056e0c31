#include "agent/Machine.h"

#include "base/Text.h"
#include "engines/cudagdb/Toolkit.h"
#include "explain/MachineChecks.h"
#include "gpu/Modes.h"
#include "platform/CommandOutput.h"
#include "platform/Tracing.h"
#include "protocol/GpuReport.h"

namespace warpglass::agent {
namespace {

using namespace std::chrono_literals;

constexpr auto visibleDevices = "CUDA_VISIBLE_DEVICES";

Machine::Environment driverEnvironment(Machine::Environment env) {
    std::erase_if(
        env, [](const auto& entry) { return !entry.first.starts_with("CUDA_") && entry.first != "LD_LIBRARY_PATH"; });
    return env;
}

GpuList decodeGpus(const platform::Captured& captured) {
    if (auto list = protocol::findGpus(captured.output))
        return std::move(*list);
    return {.problem = captured.timedOut ? "The NVIDIA driver did not answer within a minute."
                                         : "The NVIDIA driver crashed when it was asked for its GPUs."};
}

} // namespace

void printGpus() {
    platform::writeAll(platform::standardOutput, protocol::frameGpus(gpu::surveyGpus()));
}

Result<GpuList> Machine::listGpus(const Environment& env) {
    const platform::Command command{{platform::ownExecutable(), std::string(listGpusFlag)}, driverEnvironment(env)};
    WG_TRY(captured, platform::capture(m_loop, m_supervisor, {command}, 60s));
    auto list = decodeGpus(captured.front());
    return m_lastGpus[command.env] = m_host ? gpu::withHostView(std::move(list), *m_host) : std::move(list);
}

void Machine::setHost(GpuList host) {
    m_host = std::move(host);
    m_lastGpus.clear();
}

Result<std::optional<GpuList>> Machine::listGpusIfNeeded(const Environment& env) {
    if (const auto last = m_lastGpus.find(driverEnvironment(env));
        last != m_lastGpus.end() && last->second.problem.empty())
        return std::optional(last->second);
    const bool mayLackGpu =
        !platform::exists("/dev/nvidiactl") || env.contains(visibleDevices) || std::getenv(visibleDevices) != nullptr;
    const bool mayHaveWatchdog = platform::exists("/dev/nvidia-modeset");
    if (!mayLackGpu && !mayHaveWatchdog)
        return std::optional<GpuList>();
    WG_TRY(list, listGpus(env));
    return std::optional(std::move(list));
}

Result<Installation> Machine::installation(const std::string& namedCudaGdb, const GpuList& gpus) {
    Installation found{.rights = platform::traceRights()};
    if (const auto paths = cudagdb::findCudaGdbs(namedCudaGdb)) {
        WG_TRY(debuggers, rank(*paths, gpus));
        found.debuggers = std::move(debuggers);
    } else {
        found.noDebugger = paths.error().message;
    }
    const auto searchPath = cudagdb::toolSearchPath(found.debuggers.empty() ? "" : found.debuggers.front().path);
    for (const char* tool : {"nvdisasm", "cuobjdump"}) {
        if (!platform::findOnPath(tool, searchPath))
            found.missingTools.emplace_back(tool);
    }
    if (const auto nvcc = platform::findOnPath("nvcc", searchPath)) {
        WG_TRY(captured, platform::capture(m_loop, m_supervisor, {{{*nvcc, "--version"}}}, 20s));
        found.nvcc = parseRelease(between(captured.front().output, "release ", ",").value_or(""));
    }
    return found;
}

Result<std::vector<CudaGdb>> Machine::rank(const std::vector<platform::Path>& cudaGdbs, const GpuList& gpus) {
    WG_TRY(debuggers, cudagdb::askVersions(m_loop, m_supervisor, cudaGdbs));
    explain::rankDebuggers(debuggers, parseRelease(gpus.cudaVersion));
    m_choices[cudaGdbs] = debuggers.front().path;
    return debuggers;
}

Result<platform::Path> Machine::chooseCudaGdb(const std::string& named) {
    WG_TRY(paths, cudagdb::findCudaGdbs(named));
    if (paths.size() == 1)
        return paths.front();
    if (!m_choices.contains(paths)) {
        WG_TRY(gpus, m_lastGpus.empty() ? listGpus({}) : m_lastGpus.begin()->second);
        WG_CHECK(rank(paths, gpus));
    }
    return m_choices[paths];
}

cudagdb::CudaGdbEngine::Context Machine::context(engine::Listener& listener, const std::string& namedCudaGdb) {
    return {m_loop, listener, [this, namedCudaGdb] { return chooseCudaGdb(namedCudaGdb); }};
}

Result<control::RunParts::Setup> Machine::prepare(const Launch& launch) {
    control::RunParts::Setup setup{
        launch, {[this, env = launch.env] { return listGpus(env); }, launch.gpu, launch.debugAnyway}};
    if (launch.gpu.empty())
        return setup;
    WG_TRY(list, listGpus(launch.env));
    const auto* chosen = list.find(launch.gpu);
    if (chosen == nullptr) {
        std::vector<std::string> choices;
        for (const auto& gpu : list.gpus)
            choices.push_back(concat(gpu.index, " (", gpu.name, ")"));
        return badInput(concat("There is no GPU ", launch.gpu, ". ",
                               choices.empty() ? list.problem : concat("There is: ", join(choices, ", "), ".")));
    }
    setup.launch.env[visibleDevices] = chosen->uuid;
    return setup;
}

} // namespace warpglass::agent
