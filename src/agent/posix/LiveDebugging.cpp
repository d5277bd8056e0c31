// The agent on Linux, which debugs with cuda-gdb too.
#include "agent/Launching.h"
#include "agent/LibraryImage.h"
#include "agent/PerSystem.h"
#include "agent/posix/CudaGdbChoice.h"
#include "agent/posix/LibrarySources.h"
#include "agent/posix/LiveSelfTest.h"
#include "base/Text.h"
#include "engines/cudagdb/Toolkit.h"
#include "explain/AttachRules.h"
#include "explain/MachineChecks.h"
#include "gpu/Modes.h"
#include "platform/ProcessTable.h"
#include "platform/Seeker.h"
#include "platform/Starter.h"
#include "platform/Tracing.h"

#include <algorithm>

namespace warpglass::agent {
namespace {

/// Reads the program's modules if it links device code, and its host code too if a kernel launches other kernels.
binary::Program readIfNested(const engine::CheckedLaunch& checked) {
    const auto launches = [](const binary::DeviceModule& module) { return !module.launchers.empty(); };
    if (!checked.facts.linksDeviceCode)
        return {};
    auto program = engine::readProgram(checked.launch, binary::Detail::Modules);
    if (program && std::ranges::any_of(program->modules, launches))
        program = engine::readProgram(checked.launch, binary::Detail::WithHostCode);
    return program ? std::move(*program) : binary::Program{};
}

Opened openCudaGdb(Agent& agent, const protocol::LaunchRequest& request, control::RunParts::Setup run,
                   std::string_view library = {}) {
    WG_TRY(opened, cudagdb::CudaGdbEngine::open(cudaGdbContext(agent.machine(), agent.reporter(), request.cudaGdb),
                                                {std::move(run), request.origin(), library, echoOf(request)}));
    return {std::move(opened)};
}

Opened openLive(Agent& agent, const protocol::LaunchRequest& request, const origin::Launched& /*program*/) {
    WG_TRY(checked, checkProgram(agent, request));
    WG_TRY(setup, setUpLiveRun(agent.machine(), checked.launch));
    if (checked.facts.hasDeviceCode)
        WG_CHECK(warnOfGpu(agent, checked, Halting::Halts));
    setup.guard.program = readIfNested(checked);
    setup.listsLaunches = request.listLaunches;
    setup.probing = {.isOn = request.probes, .capture = request.capture};
    return openCudaGdb(agent, request, std::move(setup), libraryImage());
}

/// A served program's GPUs are on the server's machine, so they cannot be checked.
Opened openLive(Agent& agent, const protocol::LaunchRequest& request, const origin::Served& served) {
    WG_TRY(checked, checkProgram(agent, request));
    WG_CHECK(validate(served.server));
    return openCudaGdb(
        agent, request,
        {.launch = checked.launch,
         .guard = {.program = readIfNested(checked)},
         .probing = {.whyOff = "Warpglass cannot rebuild a module under cuda-gdbserver.", .capture = request.capture}});
}

Opened openLive(Agent& agent, const protocol::LaunchRequest& request, const origin::Attached& process) {
    const auto tracee = platform::inspectProcess(process.processId);
    if (!tracee)
        return badInput(concat("There is no process ", process.processId, "."));
    std::optional<Release> cudaGdb;
    if (gpu::ownPlatform() == Platform::Wsl) {
        WG_TRY(gpus, agent.machine().listGpus({}));
        WG_TRY(installation, installationOf(agent.machine(), request.cudaGdb, gpus));
        cudaGdb = installation.cudaGdbVersion();
    }
    if (const auto finding = explain::whyNoAttach(*tracee, platform::traceRights(), gpu::ownPlatform(), cudaGdb)) {
        agent.reporter().found(*finding);
        return failure(finding->message);
    }
    WG_TRY(setup, setUpLiveRun(agent.machine(), {.debugAnyway = request.debugAnyway}));
    setup.probing.whyOff = "The process had loaded its modules before Warpglass attached.";
    return openCudaGdb(agent, request, std::move(setup));
}

Opened openLive(Agent& agent, const protocol::LaunchRequest& request, const origin::Dump& /*dump*/) {
    return openCudaGdb(agent, request, {});
}

} // namespace

Opened openWithCudaGdb(Agent& agent, const protocol::LaunchRequest& request) {
    const auto open = [&](const auto& origin) -> Opened {
        if constexpr (requires { openLive(agent, request, origin); })
            return openLive(agent, request, origin);
        return failure("cuda-gdb does not support this kind of session.");
    };
    auto opened = std::visit(open, request.origin());
    if (!opened && opened.error().kind == ErrorKind::Unavailable)
        agent.reporter().found(
            {FindingCode::DebuggingUnavailable, opened.error().message, std::string(explain::cudaGdbRemedy)});
    return opened;
}

Result<std::vector<std::string>> sourcesOfProgram(Agent& agent, const protocol::ListSources& request) {
    WG_TRY(checked, engine::checkLaunch(request.launch));
    WG_TRY(files, sourcesOfLibraries(agent, checked.launch));
    // Recording and Find the Bug need no cuda-gdb. With one, the list also has what separate debug files name.
    if (!cudagdb::findCudaGdbs(request.cudaGdb)) {
        files.merge(sourcesOfExecutable(checked.launch));
        return std::vector(files.begin(), files.end());
    }
    WG_TRY(loaded, cudagdb::CudaGdbEngine::open(cudaGdbContext(agent.machine(), agent.reporter(), request.cudaGdb),
                                                {{checked.launch}}));
    WG_TRY(own, loaded->sourceFiles());
    files.insert(own.begin(), own.end());
    return std::vector(files.begin(), files.end());
}

Result<std::string> toolPathFor(Machine& /*machine*/, const Launch& /*launch*/, const std::string& namedCudaGdb) {
    const auto cudaGdbs = cudagdb::findCudaGdbs(namedCudaGdb);
    return cudagdb::toolSearchPath(cudaGdbs ? cudaGdbs->front() : "");
}

Result<std::optional<Release>> checkTools(Checkup& checkup, Machine& machine, const protocol::Examine& request) {
    WG_TRY(installation, installationOf(machine, request.cudaGdb, checkup.machine));
    explain::checkInstallation(checkup, installation);
    return installation.cudaGdbVersion();
}

std::optional<int> runSystemsHelper(const std::vector<std::string>& arguments) {
    if (arguments.size() == 1 && arguments[0] == liveSelfTestFlag)
        return runLiveKernels();
    if (arguments.size() > 3 && arguments[0] == platform::seekFlag)
        return platform::seek({arguments[1], arguments[2], {arguments.begin() + 3, arguments.end()}});
    if (arguments.size() == 2 && arguments[0] == platform::startFlag)
        return platform::runStarter(arguments[1]);
    return std::nullopt;
}

} // namespace warpglass::agent
