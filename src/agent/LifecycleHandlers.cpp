#include "agent/Agent.h"
#include "agent/GpuProbe.h"
#include "core/SourcePath.h"
#include "core/Text.h"
#include "protocol/EditorMessages.h"
#include "session/Inputs.h"

namespace warpglass::agent {
namespace {

using session::Session;

Result<std::unique_ptr<Session>> loadProgram(Agent& agent, const protocol::LaunchRequest& request) {
    WG_TRY(checked, session::checkLaunch(request));
    auto& launch = checked.launch;
    if (!launch.gpu.empty() || (checked.facts.hasDeviceCode && mayLackGpu(launch))) {
        WG_TRY(list, probeGpus(agent.loop(), agent.reporter(), launch.env));
        if (!launch.gpu.empty()) {
            WG_TRY(uuid, chooseGpu(list, launch.gpu));
            launch.env["CUDA_VISIBLE_DEVICES"] = uuid;
        } else if (list.gpus.empty()) {
            agent.reporter().found(
                {.code = FindingCode::DebuggingUnavailable,
                 .message = concat(baseName(launch.program), " has kernels, but no GPU can run them. ", list.problem),
                 .remedy = "Host code can still be debugged, and GPU dumps opened. Kernels need an NVIDIA GPU and its "
                           "driver."});
        }
    }
    return Session::load(agent.context(request.cudaGdb), launch,
                         request.echoInput ? os::Terminal::Echo::On : os::Terminal::Echo::Off);
}

Status launch(Agent& agent, const protocol::LaunchRequest& request) {
    agent.endSession();
    auto started = request.dump.empty() ? loadProgram(agent, request)
                                        : Session::openDump(agent.context(request.cudaGdb), request.dump);
    if (!started && started.error().kind == ErrorKind::Unavailable) {
        agent.reporter().found({.code = FindingCode::DebuggingUnavailable,
                                .message = started.error().message,
                                .remedy = "Install cuda-gdb, which is part of the CUDA toolkit, or name its path: "
                                          "under File > Preferences, or with --cuda-gdb."});
    }
    if (!started)
        return started.error();
    WG_CHECK(agent.adopt(std::move(*started)));
    agent.wire().emitAfterResponse(protocol::dap::InitializedEvent{});
    return Done{};
}

Result<protocol::SourceList> listSources(Agent& agent, const protocol::ListSources& request) {
    std::unique_ptr<Session> borrowed;
    if (!agent.session()) {
        WG_TRY(checked, session::checkLaunch(request.launch));
        WG_TRY(loaded, Session::load(agent.context(request.cudaGdb), checked.launch, os::Terminal::Echo::Off));
        borrowed = std::move(loaded);
    }
    WG_TRY(files, (borrowed ? borrowed.get() : *agent.session())->sourceFiles());
    return protocol::SourceList{std::move(files)};
}

} // namespace

void addLifecycleHandlers(Router& router, Agent& agent) {
    using namespace protocol;
    router.on<LaunchRequest>([&](const auto& request) { return launch(agent, request); });
    agent.onSession<ConfigurationDone>(router, [](Session& session, const auto&) {
        return session.state() == session::State::Loaded ? session.start() : Status(Done{});
    });
    router.on<Terminate>([&](const auto&) -> Status {
        agent.endSession();
        return Done{};
    });
    router.on<Disconnect>([&](const auto&) -> Status {
        agent.endSession();
        agent.quit();
        return Done{};
    });
    // It took effect when it arrived.
    router.on<Cancel>([](const auto&) -> Status { return Done{}; });
    router.on<ListSources>([&](const auto& request) { return listSources(agent, request); });
    router.on<ListGpus>([&](const auto& request) { return probeGpus(agent.loop(), agent.reporter(), request.env); });
}

} // namespace warpglass::agent
