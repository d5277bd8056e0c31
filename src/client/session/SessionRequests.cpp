// The part of `DebugSession` that asks things of a program that is under way.
#include "base/Base64.h"
#include "base/SourcePath.h"
#include "client/Strings.h"
#include "client/session/DebugSession.h"
#include "protocol/CaptureMessages.h"
#include "protocol/MemoryMessages.h"

namespace warpglass::client {

using namespace protocol;

template <typename Request>
void DebugSession::move(const Request& request) {
    if (!canMove())
        return;
    m_connection.send(request, this, [this](const auto& reply) {
        if (reply || m_state != SessionState::Running)
            return;
        m_reads.forgetAhead();
        enter(SessionState::Stopped);
        settle(m_focus);
        report(reply.error());
    });
    emit acted();
    enter(SessionState::Running);
}

void DebugSession::proceed() {
    move(Continue{});
}

void DebugSession::continueAll() {
    move(ContinueAll{});
}

void DebugSession::step(StepKind kind) {
    if (!canMove())
        return;
    const Motion motion{.granularity =
                            isByInstruction(kind) ? std::optional<std::string>("instruction") : std::nullopt};
    if (kind == StepKind::Over || kind == StepKind::OverInstruction)
        move(Next{motion});
    else if (kind != StepKind::Out)
        move(StepIn{motion});
    else
        move(StepOut{});
    // On this machine a round trip costs less than a read that turns out not to be wanted.
    if (m_connection.target().isRemote())
        m_reads.askAhead();
}

void DebugSession::runTo(const std::string& file, int line) {
    move(RunTo{.file = m_files.paths().toTarget(file), .line = line});
}

void DebugSession::pause() {
    if (m_state == SessionState::Running && capabilities().canStep)
        m_connection.send(Pause{});
}

void DebugSession::debugAnyway() {
    if (!capabilities().runsProgram || std::exchange(m_launch.debugAnyway, true))
        return;
    m_connection.send(DebugAnyway{});
    if (std::erase_if(m_findings, [](const Finding& each) { return each.code == FindingCode::CdpOnDisplayGpu; }) > 0)
        emit findingsCleared();
}

void DebugSession::cancelWork() {
    if (m_state == SessionState::Starting || (capabilities().runsProgram && !capabilities().canStep))
        stop();
    m_files.cancel();
    if (!m_connection.isConnected())
        m_connection.hangUp();
    pause();
    m_connection.cancel(m_consoleRequest);
    m_reads.cancelAll();
}

template <typename Request>
void DebugSession::moveFocus(const Request& request) {
    if (m_state != SessionState::Stopped)
        return;
    emit acted();
    dropReads();
    m_connection.send(request, this, [this](const Result<Focus>& focus) {
        if (!focus)
            report(focus.error());
        settle(focus ? *focus : m_focus);
    });
}

void DebugSession::setFocus(const FocusTarget& target) {
    moveFocus(SetFocus{{}, target});
}

void DebugSession::focusWarp(Direction direction) {
    moveFocus(FocusWarp{.direction = direction});
}

template <typename Request>
void DebugSession::change(const Request& request) {
    emit acted();
    ++m_revision;
    dropReads();
    m_connection.send(request, this, [this](const auto& reply) {
        settle(std::nullopt);
        if (!reply)
            report(reply.error());
    });
}

void DebugSession::assign(const std::string& expression, const std::string& value) {
    change(Assign{.expression = expression, .value = value});
}

void DebugSession::writeMemory(MemorySpace space, std::uint64_t address, std::string_view bytes) {
    change(WriteMemory{.space = space, .address = address, .data = toBase64(bytes)});
}

void DebugSession::console(const std::string& command) {
    ++m_revision;
    dropReads();
    m_consoleRequest = m_connection.send(Console{.command = command}, this, [this](const Result<ConsoleReply>& reply) {
        emit debuggerPrinted(qt(reply ? reply->text : reply.error().message + '\n'));
        settle(reply ? reply->focus : std::nullopt);
    });
}

void DebugSession::type(const std::string& text, bool endOfInput) {
    if (m_state != SessionState::Idle)
        m_connection.send(Input{.text = text, .end = endOfInput});
}

void DebugSession::takeCapture() {
    m_connection.send(TakeCapture{}, this, [this](const auto& reply) {
        if (!reply)
            report(reply.error());
    });
}

void DebugSession::saveDump(const std::string& path) {
    m_connection.send(SaveDump{.path = isWindowsPath(path) ? m_files.paths().toTarget(path) : path}, this,
                      [this, path](const auto& reply) {
                          if (reply)
                              emit dumpSaved(qt(path));
                          else
                              report(reply.error());
                      });
}

void DebugSession::snapshot(const SnapshotRequest& request, QObject* owner, Reads::SnapshotHandler handler) {
    if (m_state == SessionState::Stopped)
        m_reads.snapshot(request, owner, std::move(handler));
}

void DebugSession::readLanes(const LanesRequest& request, QObject* owner, Reads::LaneHandlers handlers) {
    if (m_state == SessionState::Stopped)
        m_reads.lanes(request, owner, std::move(handlers));
}

void DebugSession::readMemory(const MemoryRequest& request, QObject* owner, Reads::MemoryHandler handler) {
    if (m_state == SessionState::Stopped)
        m_reads.memory(request, owner, std::move(handler));
}

} // namespace warpglass::client
