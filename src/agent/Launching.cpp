#include "agent/Launching.h"

#include "agent/LibraryImage.h"
#include "core/SourcePath.h"
#include "core/Text.h"
#include "debugger/Toolkit.h"
#include "explain/AttachRules.h"
#include "explain/MachineChecks.h"
#include "explain/ProgramChecks.h"
#include "gpu/DisplayRule.h"
#include "gpu/Modes.h"
#include "os/ProcessTable.h"
#include "os/Tracing.h"
#include "session/Inputs.h"

#include <algorithm>

namespace warpglass::agent {
namespace {

using session::Session;

Status warnOfGpu(Agent& agent, const session::CheckedLaunch& checked) {
    const auto& launch = checked.launch;
    WG_TRY(machine, agent.machine().gpusWorthKnowing(launch.env));
    if (!machine)
        return Done{};
    if (!machine->problem.empty()) {
        agent.reporter().found(
            {.code = FindingCode::DebuggingUnavailable,
             .message = concat(baseName(launch.program), " has kernels, but no GPU can run them. ", machine->problem),
             .remedy =
                 "Host code can still be debugged, and GPU dumps opened. Kernels need an NVIDIA GPU and its driver."});
    }
    if (machine->windows && machine->windows->enableInterface != 1U)
        agent.reporter().found(explain::interfaceOffFinding(*machine->windows));
    const auto* gpu = machine->find(launch.gpu);
    if (gpu == nullptr)
        return Done{};
    if (const auto finding = gpu::watchdogFinding(*machine, *gpu))
        agent.reporter().found(*finding);
    const auto& built = checked.facts.architectures;
    const auto hasCode = [&](const Gpu& each) {
        const auto capability = parseRelease(each.computeCapability);
        return !capability || binary::anyRunsOn(built, *capability);
    };
    if (!built.empty() && (launch.gpu.empty() ? std::ranges::none_of(machine->gpus, hasCode) : !hasCode(*gpu)))
        agent.reporter().found(explain::noCodeFinding(built, *gpu));
    return Done{};
}

/// The program's modules if it links device code, and its host code too if one of them launches kernels.
binary::Program readIfNested(const session::CheckedLaunch& checked) {
    const auto launches = [](const binary::DeviceModule& module) { return !module.launchers.empty(); };
    if (!checked.facts.linksDeviceCode)
        return {};
    auto program = session::readProgram(checked.launch, binary::Detail::Modules);
    if (program && std::ranges::any_of(program->modules, launches))
        program = session::readProgram(checked.launch, binary::Detail::WithHostCode);
    return program ? std::move(*program) : binary::Program{};
}

Result<std::unique_ptr<Session>> loadProgram(Agent& agent, const protocol::LaunchRequest& request) {
    const auto checked = session::checkLaunch(request);
    if (!checked) {
        const auto program = session::readProgram(request, binary::Detail::Modules);
        const auto finding = program ? explain::foreignProgramFinding(*program, request.program) : std::nullopt;
        if (finding)
            agent.reporter().found(*finding);
        return finding ? badInput(finding->message) : checked.error();
    }
    if (request.capture)
        WG_CHECK(validate(*request.capture));
    if (!request.server.address.empty()) {
        // Its GPUs are on the server's machine, which we cannot ask.
        WG_CHECK(validate(request.server));
        return Session::load(agent.context(request.cudaGdb),
                             {.launch = checked->launch,
                              .guard = {.program = readIfNested(*checked)},
                              .server = request.server,
                              .probing = {.whyOff = "Warpglass cannot rebuild a module under cuda-gdbserver.",
                                          .capture = request.capture}},
                             {});
    }
    WG_TRY(setup, agent.machine().prepare(checked->launch));
    if (checked->facts.hasDeviceCode)
        WG_CHECK(warnOfGpu(agent, *checked));
    setup.guard.program = readIfNested(*checked);
    setup.listsLaunches = request.listLaunches;
    setup.library = libraryImage();
    setup.probing = {.isOn = request.probes, .capture = request.capture};
    return Session::load(agent.context(request.cudaGdb), std::move(setup),
                         request.echoInput ? os::Terminal::Echo::On : os::Terminal::Echo::Off);
}

Result<std::unique_ptr<Session>> attach(Agent& agent, const protocol::LaunchRequest& request) {
    const auto tracee = os::inspectProcess(request.processId);
    if (!tracee)
        return badInput(concat("There is no process ", request.processId, "."));
    std::optional<Release> cudaGdb;
    if (gpu::ownPlatform() == Platform::Wsl) {
        WG_TRY(gpus, agent.machine().listGpus({}));
        WG_TRY(installation, agent.machine().installation(request.cudaGdb, gpus));
        cudaGdb = installation.cudaGdbVersion();
    }
    if (const auto finding = explain::whyNoAttach(*tracee, os::traceRights(), gpu::ownPlatform(), cudaGdb)) {
        agent.reporter().found(*finding);
        return failure(finding->message);
    }
    WG_TRY(setup, agent.machine().prepare({.debugAnyway = request.debugAnyway}));
    setup.processId = request.processId;
    setup.probing.whyOff = "The process had loaded its modules before Warpglass attached.";
    return Session::attach(agent.context(request.cudaGdb), std::move(setup));
}

} // namespace

Result<std::unique_ptr<session::ToolRun>> prepareToolRun(Agent& agent, const protocol::LaunchRequest& request) {
    if (!request.server.address.empty())
        return badInput(concat("A ", nameOf(request.tool), " run cannot go through cuda-gdbserver."));
    WG_TRY(checked, session::checkLaunch(request));
    WG_TRY(setup, agent.machine().prepare(checked.launch));
    if (checked.facts.hasDeviceCode)
        WG_CHECK(warnOfGpu(agent, checked));
    const auto cudaGdbs = debugger::findCudaGdbs(request.cudaGdb);
    return session::ToolRun::prepare(agent.loop(), agent.reporter(),
                                     {setup.launch, request.tool,
                                      debugger::toolSearchPath(cudaGdbs ? cudaGdbs->front() : ""), libraryImage(),
                                      request.echoInput ? os::Terminal::Echo::On : os::Terminal::Echo::Off});
}

Result<std::unique_ptr<Session>> startSession(Agent& agent, const protocol::LaunchRequest& request) {
    auto started = request.processId != 0 ? attach(agent, request)
                   : request.dump.empty() ? loadProgram(agent, request)
                                          : Session::openDump(agent.context(request.cudaGdb), request.dump);
    if (!started && started.error().kind == ErrorKind::Unavailable)
        agent.reporter().found(
            {FindingCode::DebuggingUnavailable, started.error().message, std::string(explain::cudaGdbRemedy)});
    return started;
}

} // namespace warpglass::agent
