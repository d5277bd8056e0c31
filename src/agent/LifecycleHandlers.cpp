#include "agent/Agent.h"
#include "agent/Launching.h"
#include "os/Capture.h"
#include "protocol/EditorMessages.h"
#include "protocol/RunMessages.h"
#include "session/Inputs.h"

namespace warpglass::agent {
namespace {

using session::Session;

Status launch(Agent& agent, protocol::LaunchRequest request) {
    agent.endSession();
    const bool startsProgram = request.processId == 0 && request.dump.empty() && request.server.address.empty();
    if (startsProgram && request.noDebug && request.tool == Tool::Debugger)
        request.tool = Tool::None;
    if (startsProgram && request.pipeInput) {
        WG_TRY(path, agent.openInputPipe());
        request.inputPath = std::move(path);
    }
    if (request.tool != Tool::Debugger) {
        WG_TRY(prepared, prepareToolRun(agent, request));
        agent.adopt(std::move(prepared));
    } else {
        WG_TRY(started, startSession(agent, request));
        WG_CHECK(agent.adopt(std::move(started)));
    }
    agent.wire().emitAfterResponse(protocol::dap::InitializedEvent{});
    return Done{};
}

Status start(Agent& agent) {
    Status started = Done{};
    if (auto* run = agent.toolRun()) {
        started = run->start();
    } else {
        WG_TRY(session, agent.session());
        started = session->state() == session::State::Loaded ? session->start() : Done{};
    }
    if (!started && started.error().kind != ErrorKind::WrongState)
        agent.endSession(started);
    return started;
}

Result<protocol::BuildReply> build(Agent& agent, const protocol::Build& request) {
    agent.reporter().report({"Building"});
    WG_TRY(ends,
           os::capture(agent.loop(), agent.reporter(),
                       {{.arguments = {"/bin/sh", "-c", "exec </dev/null\n" + request.command}, .cwd = request.cwd}},
                       std::chrono::hours(24), os::Until::Exit));
    return protocol::BuildReply{ends.front().succeeded, ends.front().output};
}

Result<protocol::SourceList> listSources(Agent& agent, const protocol::ListSources& request) {
    std::unique_ptr<Session> borrowed;
    if (!agent.session()) {
        WG_TRY(checked, session::checkLaunch(request.launch));
        WG_TRY(loaded, Session::load(agent.context(request.cudaGdb), {checked.launch}, os::Terminal::Echo::Off));
        borrowed = std::move(loaded);
    }
    WG_TRY(files, (borrowed ? borrowed.get() : *agent.session())->sourceFiles());
    return protocol::SourceList{std::move(files)};
}

} // namespace

void addLifecycleHandlers(Router& router, Agent& agent) {
    using namespace protocol;
    router.on<LaunchRequest>([&](const auto& request) { return launch(agent, request); });
    router.on<AttachRequest>([&](const auto& request) {
        return request.processId > 0 ? launch(agent, request) : badInput("attach needs a processId.");
    });
    router.on<ConfigurationDone>([&](const auto&) { return start(agent); });
    router.on<Build>([&](const auto& request) { return build(agent, request); });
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
}

} // namespace warpglass::agent
