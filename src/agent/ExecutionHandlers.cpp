#include "agent/Agent.h"
#include "probes/SourceTexts.h"
#include "protocol/RunMessages.h"

namespace warpglass::agent {
namespace {

using session::Session;

Status step(Session& session, const protocol::Motion& request, StepKind kind) {
    if (request.threadId)
        WG_CHECK(focusEditorThread(session, *request.threadId, 0));
    if (request.granularity == "instruction" && kind != StepKind::Out)
        kind = kind == StepKind::Over ? StepKind::OverInstruction : StepKind::IntoInstruction;
    return session.step(kind);
}

Result<protocol::ConsoleReply> console(Session& session, const protocol::Console& request) {
    WG_TRY(result, session.console(request.command));
    return protocol::ConsoleReply{result.answer.succeeded, result.answer.text, result.focus};
}

Status type(Agent& agent, const protocol::Input& request) {
    if (auto* pipe = agent.inputPipe()) {
        pipe->write(request.text, request.end);
        return Done{};
    }
    if (auto* run = agent.toolRun()) {
        run->type(request.text, request.end);
        return Done{};
    }
    WG_TRY(session, agent.session());
    return session->type(request.text, request.end);
}

Status pause(Agent& agent) {
    if (agent.toolRun() != nullptr)
        return badInput("A run with no debugger cannot be paused.");
    WG_TRY(session, agent.session());
    return session->pause();
}

} // namespace

void addExecutionHandlers(Router& router, Agent& agent) {
    using namespace protocol;
    agent.onSession<Continue>(router, [](Session& session, const auto&) { return session.proceed(); });
    agent.onSession<ContinueAll>(router, [](Session& session, const auto&) { return session.resumeAll(); });
    router.on<Pause>([&](const auto&) { return pause(agent); });
    agent.onSession<Next>(router,
                          [](Session& session, const auto& request) { return step(session, request, StepKind::Over); });
    agent.onSession<StepIn>(
        router, [](Session& session, const auto& request) { return step(session, request, StepKind::Into); });
    agent.onSession<StepOut>(
        router, [](Session& session, const auto& request) { return step(session, request, StepKind::Out); });
    agent.onSession<RunTo>(
        router, [](Session& session, const auto& request) { return session.runTo(request.file, request.line); });
    agent.onSession<Console>(router, console);
    router.on<Input>([&](const auto& request) { return type(agent, request); });
    agent.onSession<DebugAnyway>(router, [](Session& session, const auto&) { return session.debugAnyway(); });
    router.on<ReplaceBreakpoints>([&](const auto& request) { return agent.setBreakpoints(request.breakpoints); });
    router.on<SourceCopy>([](const auto& request) -> Status {
        probes::SourceTexts::instance().addCopy(request.file, request.text);
        return Done{};
    });
}

} // namespace warpglass::agent
