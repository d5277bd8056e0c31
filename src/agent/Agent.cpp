#include "agent/Agent.h"

#include "core/Text.h"
#include "log/Log.h"

#include <cstdio>

namespace warpglass::agent {

int Agent::serve() {
    Router router;
    addLifecycleHandlers(router, *this);
    addExecutionHandlers(router, *this);
    addInspectionHandlers(router, *this);
    addDoctorHandlers(router, *this);
    addTargetHandlers(router, *this);
    addEditorHandlers(router, *this);
    addEditorMemoryHandlers(router, *this);

    while (!m_quitting && (m_wire.hasRequest() || !m_wire.isClosed())) {
        const bool followsTool = m_toolRun && m_toolRun->isRunning();
        m_loop.turn(std::chrono::milliseconds(m_wire.hasRequest() ? 0 : followsTool ? 20 : 200));
        followSession();
        const auto request = m_wire.takeRequest();
        if (!request)
            continue;
        const auto result = m_wire.wasCancelledEarly() ? cancelled() : router.serve(*request);
        if (!result && result.error().kind != ErrorKind::Cancelled)
            log::warning(concat(request->name, ": ", result.error().message));
        if (m_toolRun ? !m_toolRun->isRunning() : !m_session || m_session->state() != session::State::Running)
            m_reporter.report({});
        m_wire.respond(*request, result);
        followSession();
    }
    endSession();
    if (const auto& fault = m_wire.fault()) {
        std::fprintf(stderr, "warpglass-agent: %s\n", fault->message.c_str());
        return 2;
    }
    return 0;
}

void Agent::followSession() {
    if (m_session)
        m_session->processEvents();
    if (m_toolRun)
        m_toolRun->follow();
    m_wire.setProgramRunning(m_session && m_session->state() == session::State::Running);
    if (m_inputPipe)
        m_inputPipe->follow();
    m_wire.setInputFull(m_inputPipe && m_inputPipe->isFull());
}

Result<std::string> Agent::openInputPipe() {
    WG_TRY(pipe, os::InputPipe::open(m_loop));
    m_inputPipe = std::move(pipe);
    return m_inputPipe->path();
}

Result<session::Session*> Agent::session() {
    if (!m_session || m_session->state() == session::State::Ended)
        return Error{ErrorKind::WrongState, "Nothing is being debugged."};
    return m_session.get();
}

Status Agent::adopt(std::unique_ptr<session::Session> started) {
    m_session = std::move(started);
    auto applied = m_session->setBreakpoints(m_breakpoints);
    if (!applied)
        endSession(applied);
    return applied;
}

void Agent::endSession(const Status& cause) {
    const bool failed = !cause && cause.error().kind != ErrorKind::Cancelled;
    const Ending ending{.failure = failed ? std::optional(cause.error().message) : std::nullopt};
    if (m_session)
        m_session->end(ending);
    m_session.reset();
    if (m_toolRun)
        m_toolRun->end(ending);
    m_toolRun.reset();
    m_inputPipe.reset();
}

Status Agent::setBreakpoints(std::vector<Breakpoint> breakpoints) {
    m_breakpoints = std::move(breakpoints);
    const auto current = session();
    return current ? (*current)->setBreakpoints(m_breakpoints) : Done{};
}

} // namespace warpglass::agent
