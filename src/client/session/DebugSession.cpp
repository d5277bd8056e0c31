#include "client/session/DebugSession.h"

#include "base/Base64.h"
#include "base/SourcePath.h"
#include "client/Strings.h"
#include "client/session/Doctor.h"
#include "explain/BreakpointFindings.h"
#include "log/Log.h"
#include "protocol/CaptureMessages.h"

#include <algorithm>

namespace warpglass::client {

using namespace protocol;

DebugSession::DebugSession(const QString& agent, QObject* parent) : QObject(parent), m_connection(agent) {
    listen();
    connect(&m_connection, &AgentConnection::lost, this, [this](const QString& message) {
        m_nextLaunch.reset();
        finish({.failure = message.toStdString()});
    });
    connect(&m_capture, &CaptureReceiver::outgrown, this, [this](std::uint64_t room) {
        if (m_state == SessionState::Stopping)
            return emit m_capture.failed(cancelled());
        auto request = m_launch;
        request.capture->room = room;
        request.build.clear();
        launch(request, m_heeded);
        emit debuggerPrinted(tr("The launch is larger than the room for its capture, so the program is run again.\n"));
    });
    connect(&m_breakpoints, &BreakpointList::edited, this, [this] {
        m_heeded.reset();
        if (m_state != SessionState::Idle && m_state != SessionState::Stopping)
            sendBreakpoints();
    });
}

void DebugSession::listen() {
    m_connection.listen<StoppedEvent>([this](const StoppedEvent& event) {
        if (m_state == SessionState::Idle || m_state == SessionState::Stopping)
            return;
        if (std::exchange(m_heeded, std::nullopt))
            sendBreakpoints();
        ++m_revision;
        m_stop = event.stop;
        m_focus = event.stop.focus;
        enter(SessionState::Stopped);
        emit stopped(m_stop);
        settle(m_focus);
    });
    m_connection.listen<ContinuedEvent>([this](const ContinuedEvent&) {
        if (m_state == SessionState::Starting || m_state == SessionState::Stopped)
            enter(SessionState::Running);
    });
    m_connection.listen<TerminatedEvent>([this](const Ending& ending) {
        if (m_state == SessionState::Stopping)
            m_ending = ending;
        else
            finish(ending);
    });
    m_connection.listen<OutputEvent>([this](const OutputEvent& event) { takeOutput(event); });
    connect(&m_reads, &Reads::failed, this, &DebugSession::report);
    m_connection.listen<BreakpointStatusEvent>([this](const auto& status) { m_breakpoints.setStatus(status); });
    m_connection.listen<BreakpointsEditedEvent>([this](BreakpointsEditedEvent event) {
        for (auto& breakpoint : event.breakpoints) {
            const auto* ours = m_breakpoints.find(breakpoint.id);
            if (ours == nullptr)
                continue;
            std::tie(breakpoint.file, breakpoint.anchor) = std::tie(ours->file, ours->anchor);
            if (!isHeeded(breakpoint.id))
                breakpoint.enabled = ours->enabled;
        }
        m_breakpoints.takeDebuggerEdits(event.breakpoints);
    });
    m_connection.listen<FindingEvent>([this](const Finding& finding) { addFinding(finding); });
    connect(&m_sources, &SourceCheck::found, this, &DebugSession::addFinding);
    connect(&m_sources, &SourceCheck::learned, this, &DebugSession::applyLineFacts);
    connect(&m_sources, &SourceCheck::sharedLate, this, [this] { settle(std::nullopt); });
    m_connection.listen<ActivitiesEvent>([this](const auto& event) { emit happened(event.activities); });
    connect(&m_builder, &Builder::progressed, this, &DebugSession::showProgress);
    m_connection.listen<ProgressEvent>([this](const Progress& progress) { showProgress(progress); });
    connect(&m_connection, &AgentConnection::progressed, this, &DebugSession::showProgress);
    connect(&m_files, &TargetFiles::progressed, this, &DebugSession::showProgress);
}

void DebugSession::takeOutput(const OutputEvent& event) {
    if (event.category == OutputCategory::Program) {
        emit programWrote(event.bytes ? fromBase64(*event.bytes).value_or(event.output) : event.output);
        emit programPrinted(qt(event.output));
    } else if (event.isLogPoint) {
        emit logged(qt(event.output));
    } else if (!event.isForEditors.value_or(false)) {
        emit debuggerPrinted(qt(event.output));
    }
}

void DebugSession::showProgress(const Progress& progress) {
    m_progress = progress;
    emit progressChanged();
}

void DebugSession::addFinding(Finding finding) {
    if (const auto* source = finding.code == FindingCode::BreakpointMoved ? m_sources.factsOf(finding.file) : nullptr)
        finding = explain::withLineFacts(std::move(finding), *source);
    if (std::find(m_findings.begin(), m_findings.end(), finding) != m_findings.end())
        return;
    m_findings.push_back(finding);
    emit findingAdded(finding);
}

void DebugSession::applyLineFacts(const BuiltSource& source) {
    if (!m_breakpoints.isRunning())
        return;
    const auto isIn = [&](const std::string& file) {
        const auto* facts = m_sources.factsOf(file);
        return facts != nullptr && facts->file == source.file;
    };
    for (const auto& told : std::vector(m_findings)) {
        if (told.code == FindingCode::BreakpointMoved && isIn(told.file) &&
            explain::withLineFacts(told, source) != told) {
            std::erase(m_findings, told);
            addFinding(told);
        }
    }
    for (const auto& each : m_breakpoints.all()) {
        if (const auto shared = explain::sharedCodeFinding(each, source); shared && each.enabled && isIn(each.file))
            addFinding(*shared);
    }
}

bool DebugSession::isHeeded(BreakpointId id) const {
    return !m_heeded || std::ranges::count(*m_heeded, id) > 0;
}

void DebugSession::sendBreakpoints() {
    for (const auto& each : m_breakpoints.all()) {
        if (each.enabled && !each.condition.empty())
            m_sources.shareAhead(each.file);
    }
    auto all = m_files.toTarget(m_breakpoints.all());
    for (auto& breakpoint : all)
        breakpoint.enabled = breakpoint.enabled && isHeeded(breakpoint.id);
    m_connection.send(ReplaceBreakpoints{.breakpoints = std::move(all)});
}

void DebugSession::enter(SessionState state) {
    dropReads();
    if (std::exchange(m_state, state) != state)
        emit stateChanged();
}

void DebugSession::finish(const Ending& ending) {
    if (m_state == SessionState::Idle)
        return;
    m_progress = {};
    m_reads.forgetAhead();
    m_builder.cancel();
    m_breakpoints.endRun();
    enter(SessionState::Idle);
    emit progressChanged();
    m_capture.giveUp();
    emit ended(ending);
    if (const auto next = std::exchange(m_nextLaunch, std::nullopt))
        launch(next->first, next->second);
}

void DebugSession::dropReads() {
    m_reads.dropAll();
    emit outdated();
}

void DebugSession::report(const Error& error) {
    // When cuda-gdb or the agent has gone, the end of the session tells of it.
    if (error.kind != ErrorKind::Cancelled && m_state != SessionState::Idle && m_state != SessionState::Stopping)
        emit failed(error);
}

void DebugSession::settle(const std::optional<Focus>& focus) {
    if (m_state != SessionState::Stopped)
        return;
    dropReads();
    m_focus = focus.value_or(m_focus);
    // The reads go out first, so that the agent works while the source is being shown.
    m_reads.serve([this] { emit invalidated(); });
    if (focus && m_state == SessionState::Stopped)
        emit focusChanged();
}

void DebugSession::launch(const LaunchRequest& request, const Heeded& heeded) {
    if (m_state != SessionState::Idle) {
        stop();
        m_nextLaunch = {request, heeded};
        return;
    }
    log::info("Launching " + request.program + request.dump);
    constexpr unsigned revisionsBetweenRuns = 1000;
    m_revision += revisionsBetweenRuns;
    m_launch = request;
    m_heeded = heeded;
    m_capture.expect(request.capture);
    m_findings.clear();
    const auto can = capabilitiesOf(origin());
    m_sources.begin(can.runsProgram);
    emit findingsCleared();
    if (can.canStep)
        m_breakpoints.beginRun();
    enter(SessionState::Starting);
    m_builder.run(request, [this](const Status& built) { prepareLaunch(built); });
}

void DebugSession::prepareLaunch(const Status& built) {
    const auto& request = m_launch;
    if (!built)
        return sendLaunch(built.error());
    if (const auto native = !capabilities().detaches ? nativeProgramFinding(request.program) : std::nullopt) {
        addFinding(*native);
        return sendLaunch(badInput(native->message));
    }
    m_files.prepare(request, this,
                    TargetFiles::Handler<LaunchRequest>([this](const auto& prepared) { sendLaunch(prepared); }));
}

void DebugSession::sendLaunch(const Result<LaunchRequest>& request) {
    const auto giveUp = [this](const auto& outcome) {
        if (outcome || m_state != SessionState::Starting)
            return;
        report(outcome.error());
        finish({});
    };
    if (!request)
        return giveUp(request);
    sendBreakpoints();
    auto sent = *request;
    if (sent.capture) {
        m_sources.shareAhead(sent.capture->file);
        sent.capture->file = m_files.paths().toTarget(sent.capture->file);
    }
    m_connection.send(sent, this, giveUp);
    m_connection.send(ConfigurationDone{});
}

void DebugSession::stop() {
    m_nextLaunch.reset();
    if (m_state == SessionState::Idle || m_state == SessionState::Stopping)
        return;
    m_ending = {};
    enter(SessionState::Stopping);
    m_builder.cancel();
    m_files.cancel();
    const auto conclude = [this] {
        if (m_state == SessionState::Stopping)
            finish(m_ending);
    };
    if (m_connection.isConnected()) {
        m_connection.send(Terminate{}, this, [conclude](const auto&) { conclude(); });
    } else {
        m_connection.hangUp();
        QMetaObject::invokeMethod(this, conclude, Qt::QueuedConnection);
    }
}

} // namespace warpglass::client
