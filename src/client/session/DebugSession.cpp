#include "client/session/DebugSession.h"

#include "base/Base64.h"
#include "base/SourcePath.h"
#include "client/Strings.h"
#include "client/session/Doctor.h"
#include "explain/BreakpointFindings.h"
#include "log/Log.h"
#include "protocol/CaptureMessages.h"
#include "protocol/MemoryMessages.h"
#include "protocol/ReplayMessages.h"

#include <algorithm>

namespace warpglass::client {

using namespace protocol;

constexpr unsigned revisionsBetweenRuns = 1000;

DebugSession::DebugSession(const QString& agent) : m_connection(agent) {
    listen();
    connect(&m_connection, &AgentConnection::lost, this, [this](const QString& message) {
        m_nextLaunch.reset();
        finish({.failure = message.toStdString()});
    });
    connect(&m_capture, &CaptureReceiver::overflowed, this, [this](std::uint64_t room) {
        if (m_state == SessionState::Stopping)
            return emit m_capture.failed(cancelled());
        auto request = m_launch;
        request.capture->room = room;
        request.build.clear();
        launch(request, m_subset);
        emit debuggerPrinted(
            tr("The capture buffer was too small for the launch, so the program is run again with a larger one.\n"));
    });
    connect(&m_breakpoints, &BreakpointList::edited, this, [this] {
        m_subset.reset();
        if (isActive())
            sendBreakpoints();
    });
}

void DebugSession::listen() {
    m_connection.listen<StoppedEvent>([this](const StoppedEvent& event) {
        if (!isActive())
            return;
        if (std::exchange(m_subset, std::nullopt))
            sendBreakpoints();
        ++m_revision;
        m_stop = event.stop;
        m_focus = event.stop.focus;
        enter(SessionState::Stopped);
        emit stopped(m_stop);
        refreshViews(m_focus);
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
            if (!isInSubset(breakpoint.id))
                breakpoint.enabled = ours->enabled;
        }
        m_breakpoints.takeDebuggerEdits(event.breakpoints);
    });
    m_connection.listen<FindingEvent>([this](const Finding& finding) { addFinding(finding); });
    connect(&m_sources, &SourceCheck::found, this, &DebugSession::addFinding);
    connect(&m_sources, &SourceCheck::learned, this, &DebugSession::applyLineFacts);
    connect(&m_sources, &SourceCheck::sharedLate, this, [this] { refreshViews(std::nullopt); });
    m_connection.listen<ActivitiesEvent>([this](const auto& event) { emit activitiesReported(event.activities); });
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
    if (std::ranges::find(m_findings, finding) != m_findings.end())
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
    for (const auto& finding : std::vector(m_findings)) {
        if (finding.code == FindingCode::BreakpointMoved && isIn(finding.file) &&
            explain::withLineFacts(finding, source) != finding) {
            std::erase(m_findings, finding);
            addFinding(finding);
        }
    }
    for (const auto& each : m_breakpoints.all()) {
        if (const auto shared = explain::sharedCodeFinding(each, source); shared && each.enabled && isIn(each.file))
            addFinding(*shared);
    }
}

bool DebugSession::isInSubset(BreakpointId id) const {
    return !m_subset || std::ranges::count(*m_subset, id) > 0;
}

void DebugSession::sendBreakpoints() {
    for (const auto& each : m_breakpoints.all()) {
        if (each.enabled && !each.condition.empty())
            m_sources.shareAhead(each.file);
    }
    auto all = m_files.toTarget(m_breakpoints.all());
    for (auto& breakpoint : all)
        breakpoint.enabled = breakpoint.enabled && isInSubset(breakpoint.id);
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
    m_reads.cancelPrefetch();
    m_builder.cancel();
    m_breakpoints.endRun();
    enter(SessionState::Idle);
    emit progressChanged();
    m_capture.abandon();
    emit ended(ending);
    if (const auto next = std::exchange(m_nextLaunch, std::nullopt))
        launch(next->first, next->second);
}

void DebugSession::dropReads() {
    m_reads.dropAll();
    emit outdated();
}

void DebugSession::report(const Error& error) {
    // If cuda-gdb or the agent has gone, `ended` reports that, and the requests that failed with it stay silent.
    if (error.kind != ErrorKind::Cancelled && isActive())
        emit failed(error);
}

void DebugSession::refreshViews(const std::optional<Focus>& focus) {
    if (m_state != SessionState::Stopped)
        return;
    dropReads();
    m_focus = focus.value_or(m_focus);
    // The reads go out first, so that the agent works while the source is being shown.
    m_reads.runRefresh([this] { emit invalidated(); });
    if (focus && m_state == SessionState::Stopped)
        emit focusChanged();
}

void DebugSession::launch(const LaunchRequest& request, const BreakpointSubset& subset) {
    if (m_state != SessionState::Idle) {
        stop();
        m_nextLaunch = {request, subset};
        return;
    }
    log::info("Launching " + request.program + request.file());
    ++m_runCount;
    m_revision += revisionsBetweenRuns;
    m_launch = request;
    m_launch.records = request.records || m_connection.target().isWindows();
    m_subset = subset;
    m_capture.expect(request.capture);
    m_findings.clear();
    m_recordedSources.clear();
    const auto can = capabilitiesOf(origin());
    m_sources.begin(can.runsProgram);
    emit findingsCleared();
    if (can.canStep)
        m_breakpoints.beginRun();
    enter(SessionState::Starting);
    m_builder.run(request, [this](const Status& built) { prepareLaunch(built); });
}

void DebugSession::prepareLaunch(const Status& built) {
    if (!built)
        return sendLaunch(built.error());
    if (const auto native =
            !capabilities().detaches ? nativeProgramFinding(m_connection.target(), m_launch.program) : std::nullopt) {
        addFinding(*native);
        return sendLaunch(badInput(native->message));
    }
    m_files.prepareRequest(m_launch, this, [this](const auto& prepared) { sendLaunch(prepared); });
}

void DebugSession::sendLaunch(const Result<LaunchRequest>& request) {
    // The agent can report a run's end before it answers that run's launch, and the next run may start in between.
    const auto endOnFailure = [this, run = m_runCount](const auto& outcome) {
        if (outcome || m_state != SessionState::Starting || run != m_runCount)
            return;
        report(outcome.error());
        finish({});
    };
    if (!request)
        return endOnFailure(request);
    sendBreakpoints();
    auto sent = *request;
    if (sent.capture) {
        m_sources.shareAhead(sent.capture->file);
        sent.capture->file = m_files.paths().toTarget(sent.capture->file);
    }
    m_connection.send(sent, this, endOnFailure);
    m_connection.send(ConfigurationDone{});
}

void DebugSession::stop() {
    m_nextLaunch.reset();
    if (!isActive())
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

template <typename Request>
void DebugSession::resume(const Request& request) {
    if (!canMove())
        return;
    m_connection.send(request, this, [this](const auto& reply) {
        if (reply || m_state != SessionState::Running)
            return;
        m_reads.cancelPrefetch();
        enter(SessionState::Stopped);
        refreshViews(m_focus);
        report(reply.error());
    });
    emit acted();
    enter(SessionState::Running);
}

void DebugSession::proceed() {
    resume(Continue{});
}

void DebugSession::continueAll() {
    resume(ContinueAll{});
}

void DebugSession::step(StepKind kind, bool justMyCode) {
    if (!canMove())
        return;
    const Motion motion{.granularity = isByInstruction(kind) ? std::optional<std::string>("instruction") : std::nullopt,
                        .justMyCode = justMyCode};
    if (kind == StepKind::Over || kind == StepKind::OverInstruction)
        resume(Next{{}, motion});
    else if (kind != StepKind::Out)
        resume(StepIn{{}, motion});
    else
        resume(StepOut{{}, motion});
    // With a local agent, a round trip costs less than a prefetch that turns out not to be needed.
    if (m_connection.target().isRemote())
        m_reads.prefetch();
}

void DebugSession::runTo(const std::string& file, int line) {
    resume(RunTo{.file = m_files.paths().toTarget(file), .line = line});
}

void DebugSession::stepBack(StepKind kind) {
    resume(StepBack{.kind = kind});
    if (m_connection.target().isRemote() && m_state == SessionState::Running)
        m_reads.prefetch();
}

void DebugSession::continueBack() {
    resume(ReverseContinue{});
}

void DebugSession::runBackTo(const std::string& file, int line) {
    resume(RunBackTo{.file = m_files.paths().toTarget(file), .line = line});
}

void DebugSession::goTo(Moment moment, const ThreadIdx& thread) {
    resume(GoTo{.moment = moment, .thread = thread});
}

void DebugSession::goToStep(std::uint64_t step) {
    resume(GoTo{.step = step});
}

bool DebugSession::canPause() const {
    return m_state == SessionState::Running && (capabilities().canStep || looksForBug(m_launch.tool));
}

void DebugSession::pause() {
    if (canPause())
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
    m_builder.cancel();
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
        refreshViews(focus ? *focus : m_focus);
    });
}

void DebugSession::setFocus(const FocusTarget& target) {
    moveFocus(SetFocus{{}, target});
}

void DebugSession::focusWarp(Direction direction) {
    moveFocus(FocusWarp{.direction = direction});
}

template <typename Request>
void DebugSession::modify(const Request& request) {
    emit acted();
    ++m_revision;
    dropReads();
    m_connection.send(request, this, [this](const auto& reply) {
        refreshViews(std::nullopt);
        if (!reply)
            report(reply.error());
    });
}

void DebugSession::assign(const std::string& expression, const std::string& value) {
    modify(Assign{.expression = expression, .value = value});
}

void DebugSession::writeMemory(MemorySpace space, std::uint64_t address, std::string_view bytes) {
    modify(WriteMemory{.space = space, .address = address, .data = toBase64(bytes)});
}

void DebugSession::console(const std::string& command, bool justMyCode) {
    ++m_revision;
    dropReads();
    m_consoleRequest = m_connection.send(
        Console{.command = command, .justMyCode = justMyCode}, this, [this](const Result<ConsoleReply>& reply) {
            emit debuggerPrinted(qt(reply ? reply->text : reply.error().message + '\n'));
            refreshViews(reply ? reply->focus : std::nullopt);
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

template <typename Request>
void DebugSession::save(const std::string& path) {
    const Request request{.path = isWindowsPath(path) ? m_files.paths().toTarget(path) : path};
    m_connection.send(request, this, [this, path](const auto& reply) {
        if (!reply)
            return report(reply.error());
        emit saved(qt(path));
    });
}

void DebugSession::saveDump(const std::string& path) {
    save<SaveDump>(path);
}

void DebugSession::saveRecording(const std::string& path) {
    save<SaveRecording>(path);
}

void DebugSession::setHexadecimal(bool isOn) {
    if (std::exchange(m_isHexadecimal, isOn) == isOn)
        return;
    // The values only look different, so they must not be marked as changed.
    m_revision += revisionsBetweenRuns;
    refreshViews(std::nullopt);
}

void DebugSession::snapshot(SnapshotRequest request, QObject* owner, Reads::SnapshotHandler handler) {
    request.hexadecimal = m_isHexadecimal;
    if (m_state == SessionState::Stopped)
        m_reads.snapshot(request, owner, std::move(handler));
}

void DebugSession::readLanes(LanesRequest request, QObject* owner, Reads::LaneHandlers handlers) {
    request.hexadecimal = m_isHexadecimal;
    if (m_state == SessionState::Stopped)
        m_reads.lanes(request, owner, std::move(handlers));
}

void DebugSession::readMemory(const MemoryRequest& request, QObject* owner, Reads::MemoryHandler handler) {
    if (m_state == SessionState::Stopped)
        m_reads.memory(request, owner, std::move(handler));
}

} // namespace warpglass::client
