#include "cli/Command.h"

#include "base/Text.h"
#include "client/Strings.h"
#include "client/export/NumberColumn.h"
#include "client/export/NumberExport.h"
#include "client/export/TraceExport.h"
#include "client/files/TextFile.h"
#include "client/session/Doctor.h"

#include <QFileInfo>
#include <future>
#include <numeric>

namespace warpglass::cli {
namespace {

using client::DebugSession;
using client::SessionState;

/// A program that waits on the host, or in a block that is not recorded, never gives a recording its stop.
constexpr std::chrono::seconds longestWaitForPause(30);

std::string lineOf(const QString& path, int line) {
    const auto source = client::readSource(path);
    if (!source)
        return "";
    const auto text = source->text.section('\n', line - 1, line - 1).trimmed();
    const bool isGarbled = !source->problem.empty() && text.contains(QChar::ReplacementCharacter);
    return text.toStdString() + (isGarbled ? "\n  " + source->problem : "");
}

/// Sums up all the columns of a capture together.
CaptureReport reportOn(const Captured& captured) {
    CaptureReport report{captured.request, captured.shape};
    std::vector<std::string> types;
    std::vector<std::string> fills;
    double least = 0;
    double greatest = 0;
    for (std::size_t column = 0; column < captured.columns.size(); ++column) {
        const client::NumberColumn values(captured, column);
        const auto summary = values.summarize();
        types.push_back(values.typeName());
        fills.push_back(values.fillText());
        report.reached = summary.present;
        report.nans += summary.nans;
        if (summary.least && (!report.least || values.number(*summary.least) < least))
            std::tie(least, report.least) = std::pair(values.number(*summary.least), values.text(*summary.least));
        if (summary.greatest && (!report.greatest || values.number(*summary.greatest) > greatest))
            std::tie(greatest, report.greatest) =
                std::pair(values.number(*summary.greatest), values.text(*summary.greatest));
    }
    const bool hasOneType = std::ranges::count(types, types.front()) == std::ssize(types);
    report.type = hasOneType ? types.front() : join(types, ",");
    report.fill = hasOneType ? fills.front() : join(fills, ",");
    return report;
}

} // namespace

Command::Command(const QString& agent, Options options) : m_options(std::move(options)), m_session(agent) {
    connect(&m_session, &DebugSession::stopped, this, &Command::onStop);
    connect(&m_session, &DebugSession::invalidated, this, &Command::inspect);
    connect(&m_session, &DebugSession::failed, this, &Command::onRefusal);
    connect(&m_session, &DebugSession::findingAdded, this, &Command::onFinding);
    connect(&m_session, &DebugSession::ended, this, &Command::onEnd);
    connect(&m_session.breakpoints(), &client::BreakpointList::changed, this, &Command::checkBreakpoints);
    connect(&m_session, &DebugSession::programWrote, this, &Command::keepOutput);
    connect(&m_session, &DebugSession::logged, this,
            [this](const QString& text) { m_report.log += text.toStdString(); });
    connect(&m_session.builder(), &client::Builder::built, this, [this](const protocol::BuildReply& build) {
        if (!build.succeeded)
            m_report.error = badInput("The build failed, so the program was not started.\n" + build.output);
    });
    connect(&m_session, &DebugSession::activitiesReported, this, [this](const std::vector<Activity>& more) {
        m_report.activities->insert(m_report.activities->end(), more.begin(), more.end());
    });
    m_session.sources().setLocator([this](const QString& file) { return locate(file); });
    connect(&m_session.capture(), &client::CaptureReceiver::captured, this, &Command::saveCapture);
    connect(&m_session.capture(), &client::CaptureReceiver::failed, this, [this](const Error& error) {
        // A capture is cancelled when the run ends early, and the run's own failure then gives the better reason.
        if (error.kind != ErrorKind::Cancelled)
            fail(error);
    });

    m_pauseTimer.setSingleShot(true);
    connect(&m_pauseTimer, &QTimer::timeout, this, [this] {
        m_pauseDue = !looksForBug(m_session.launched().tool);
        if (m_pauseDue && m_session.launched().records)
            m_pauseLimit.start(longestWaitForPause);
        m_session.pause();
    });
    m_pauseLimit.setSingleShot(true);
    connect(&m_pauseLimit, &QTimer::timeout, this, [this] {
        fail(failure(concat("The program could not be paused within ", longestWaitForPause.count(),
                            " s, so it was ended. A recording can be paused only in a kernel that is recorded.")));
    });
    connect(&m_session, &DebugSession::stateChanged, this, [this] {
        if (m_session.state() != SessionState::Running)
            return;
        if (const auto seconds = std::exchange(m_options.pauseAfterSeconds, std::nullopt))
            m_pauseTimer.start(static_cast<int>(*seconds * 1000));
    });
}

void Command::start() {
    m_report.config = m_options.config;
    m_session.connection().setTarget(m_options.target);
    if (m_options.task == Task::Doctor)
        return examine();
    if (m_options.grids)
        m_report.grids.emplace();
    if (m_options.threads)
        m_report.groups.emplace();
    if (m_options.task == Task::Trace || m_options.launch.listLaunches)
        m_report.activities.emplace();
    m_session.breakpoints().reset(m_options.breakpoints);
    m_session.launch(m_options.launch);
}

void Command::examine() {
    const auto& launch = m_options.launch;
    client::examine(m_session.connection(), m_session.files(),
                    protocol::Examine{{}, launch, launch.cudaGdb, m_options.breakpoints, m_options.selfTest}, this,
                    [this](const Result<Checkup>& checkup) {
                        m_report.checkup = checkup ? *checkup : Checkup{};
                        for (const auto& finding : m_session.findings())
                            m_report.checkup->add(Subject::Program, Verdict::Warning, finding);
                        m_report.findings = m_report.checkup->findings;
                        if (!checkup)
                            m_report.error = checkup.error();
                        emit finished();
                    });
}

QString Command::locate(const QString& file) {
    if (auto recorded = m_session.recordedSources().locate(file); !recorded.isEmpty())
        return recorded;
    if (auto inPlace = client::SourceLocator().locate(file); !inPlace.isEmpty())
        return inPlace;
    if (!m_locator)
        m_locator.emplace(client::sourceFoldersFor({m_options.sourceFolder}, m_options.launch.program));
    return m_locator->locate(file);
}

void Command::saveCapture(const client::SharedCapture& captured) {
    const auto path = qt(m_options.capturePath);
    const bool asCsv = path.endsWith(".csv", Qt::CaseInsensitive);
    auto summarized = std::async(std::launch::async, [&] { return reportOn(*captured); });
    std::vector<std::size_t> columns(captured->columns.size());
    std::iota(columns.begin(), columns.end(), 0);
    if (const auto saved = asCsv ? client::exportCsv(*captured, path) : client::exportNpy(*captured, columns, path);
        !saved)
        return fail(saved.error());
    m_report.capture = summarized.get();
    m_report.capture->path = m_options.capturePath;
    if (asCsv)
        m_report.capture->fill.clear();
}

void Command::onFinding(const Finding& finding) {
    if (finding.code != FindingCode::AnotherRunNeeded || m_report.stop || m_report.error ||
        looksForBug(m_session.launched().tool))
        return;
    auto again = m_session.launched();
    again.record = finding.offers.at(0).record.value();
    m_pauseDue = false;
    emit remarked(qt(finding.message) + " The program is run again to record it.");
    limitPauseOf(again);
    m_session.launch(again);
}

void Command::limitPauseOf(const protocol::LaunchRequest& rerun) {
    m_pauseLimit.stop();
    if (rerun.record.pauseAfter > 0)
        m_pauseLimit.start(2 * m_pauseTimer.intervalAsDuration() + longestWaitForPause);
}

/// A debugger sees every block of a hung kernel, but only a recording can follow a child.
bool Command::pauseInAnotherRun() {
    if (!m_report.checks->wasPaused || m_report.error)
        return false;
    auto again = m_session.launched();
    again.tool = Tool::Debugger;
    const auto& findings = m_session.findings();
    if (!findings.empty() && findings.back().process != 0 && !findings.back().offers.empty()) {
        m_hang = findings.back();
        again.records = true;
        again.record = m_hang->offers.front().record.value();
    } else {
        m_options.pauseAfterSeconds = m_pauseTimer.interval() / 1000.0;
    }
    runAgain(again,
             "The checks have found nothing so far. The program is run again, to pause it and see where it waits.");
    return true;
}

bool Command::recordBug() {
    const auto& findings = m_session.findings();
    if (!m_report.checks->culprit || !m_options.needsStop() || findings.empty() || m_report.error)
        return false;
    m_bug = findings.back();
    if (m_bug->offers.empty()) {
        m_report.error =
            badInput("The bad operation cannot be recorded, so it cannot be inspected or saved. That needs a kernel "
                     "with PTX and line information.");
        return false;
    }
    auto again = m_session.launched();
    again.tool = Tool::Debugger;
    again.records = true;
    again.record = m_bug->offers.front().record.value();
    runAgain(again, "A bad operation has been found. The program is run again to record it.");
    return true;
}

bool Command::retryWithMemoryPool() {
    if (!m_report.checks->needsMemoryPool || m_report.error)
        return false;
    auto again = m_session.launched();
    again.record.keepsMemoryPool = true;
    if (m_pauseTimer.interval() > 0)
        m_options.pauseAfterSeconds = m_pauseTimer.interval() / 1000.0;
    runAgain(again,
             "The program needs PyTorch's memory pool, which was switched off. It is run again with the pool on.");
    return true;
}

void Command::runAgain(const protocol::LaunchRequest& request, const QString& reason) {
    m_report.output.clear();
    emit remarked(reason);
    limitPauseOf(request);
    QTimer::singleShot(0, this, [this, request] { m_session.launch(request); });
}

/// Steps that go beyond either end of a recording stop at that end.
void Command::onRefusal(const Error& error) {
    if (m_stepsUnderWay == 0 || error.kind != ErrorKind::EndOfRecording)
        return fail(error);
    --m_stepsUnderWay;
    m_options.steps = 0;
}

void Command::onStop(const Stop& stop) {
    m_stepsUnderWay = 0;
    // With no hit left, Continue goes to the end of a recording.
    if (std::exchange(m_isSkipping, false) && stop.reason == StopReason::Step)
        return fail(badInput("The recording has no further hit of a breakpoint."));
    if ((stop.reason == StopReason::Breakpoint || stop.reason == StopReason::Watchpoint) && m_options.skip > 0) {
        --m_options.skip;
        m_isSkipping = true;
        m_session.proceed();
        // This stop may have arrived in place of the pause that was requested, so the pause is requested again.
        if (m_pauseDue)
            m_session.pause();
        return;
    }
    m_pauseTimer.stop();
    m_pauseLimit.stop();
    m_report.stop = stop;
    const auto place = stop.place();
    const auto path = locate(qt(place.file));
    m_report.sourceLine = lineOf(path, place.line);
    if (path.isEmpty() && !m_session.files().paths().copyOf(place.file).isEmpty()) {
        m_session.files().fetchSource(place.file, this, [this, place](const Result<QString>& copy) {
            m_report.sourceLine = copy ? lineOf(*copy, place.line) : "";
            m_session.sources().setLocator(
                [=](const QString& file) { return copy && file == qt(place.file) ? *copy : ""; });
            m_session.sources().checkAgain();
        });
    }
}

bool Command::askRecording() {
    if (const auto path = std::exchange(m_options.recordingPath, {}); !path.empty()) {
        m_session.saveRecording(m_options.target.needsUploads() ? path
                                                                : QFileInfo(qt(path)).absoluteFilePath().toStdString());
        m_session.snapshot({}, this, [this](const Snapshot&) { inspect(); });
    } else if (m_options.steps != 0) {
        const bool isForward = m_options.steps > 0;
        m_options.steps += isForward ? -1 : 1;
        ++m_stepsUnderWay;
        isForward ? m_session.step(StepKind::Over) : m_session.stepBack(StepKind::Over);
    } else if (!m_options.focus && (m_options.history || m_options.origin)) {
        SnapshotRequest request{.origin = std::exchange(m_options.origin, std::nullopt)};
        if (const auto expression = std::exchange(m_options.history, std::nullopt))
            request.history = {*expression};
        m_session.snapshot(request, this, [this](const Snapshot& snapshot) {
            std::tie(m_report.history, m_report.origin) = std::tie(snapshot.history, snapshot.origin);
            inspect();
        });
    } else {
        return false;
    }
    return true;
}

void Command::inspect() {
    // The capture must arrive before the program is ended. Replies come in order, so an empty read waits for it.
    if (m_session.capture().isExpecting()) {
        m_session.takeCapture();
        return m_session.snapshot({}, this, [this](const Snapshot&) { inspect(); });
    }
    if (askRecording())
        return;
    if (const auto target = std::exchange(m_options.focus, std::nullopt))
        return m_session.setFocus(*target);
    if (m_options.grids || m_options.threads) {
        const SnapshotRequest request{.grids = std::exchange(m_options.grids, false),
                                      .groups = std::exchange(m_options.threads, false)};
        return m_session.snapshot(request, this, [this](const Snapshot& snapshot) {
            if (m_report.grids)
                m_report.grids = snapshot.grids;
            if (m_report.groups)
                m_report.groups = snapshot.groups;
            inspect();
        });
    }
    if (m_options.watches.empty())
        return m_session.stop();

    if (const auto& gpu = m_session.focus().gpu)
        m_report.valuesBlock = gpu->block;
    m_report.expressions = m_options.watches;
    auto& rows = m_report.rows;
    m_session.readLanes({m_options.watches, m_options.scope, true}, this,
                        {.rows = [&rows](const auto& more) { rows.insert(rows.end(), more.begin(), more.end()); },
                         .finished = [this](bool) { m_session.stop(); }});
}

void Command::fail(const Error& error) {
    if (!m_report.error)
        m_report.error = error;
    m_report.expressions.clear();
    m_report.rows.clear();
    if (m_session.state() != SessionState::Starting)
        m_session.stop();
}

void Command::keepOutput(std::string_view bytes) {
    m_report.outputEndsInsideLine = !bytes.ends_with('\n');
    if (const auto kept = m_options.keepsOutput ? m_report.output.append(bytes) : Done{}; !kept) {
        m_options.keepsOutput = false;
        fail(failure(concat("The program's output cannot be kept for the JSON, which has only its first ",
                            counted(m_report.output.size(), "byte"), ". ", kept.error().message)));
    }
}

void Command::checkBreakpoints() {
    for (const auto& breakpoint : m_session.breakpoints().all()) {
        const auto* status = m_session.breakpoints().status(breakpoint.id);
        if (status != nullptr && status->state == BindState::Failed && !m_report.error) {
            m_report.error = badInput(concat(breakpoint.kind == BreakpointKind::Write
                                                 ? "The watchpoint on " + breakpoint.expression
                                                 : "The breakpoint at " + describePlace(breakpoint),
                                             " failed. ", status->reason));
            m_session.stop();
        }
    }
}

void Command::onEnd(const Ending& ending) {
    if (ending.checks) {
        m_report.checks = ending.checks;
        m_pauseTimer.stop();
        if (!m_session.isRestarting() && (pauseInAnotherRun() || retryWithMemoryPool() || recordBug()))
            return;
    }
    if (m_session.isRestarting()) {
        if (m_report.activities)
            m_report.activities->clear();
        return m_report.output.clear();
    }
    m_pauseLimit.stop();
    concludeTimeline();
    m_session.sources().checkAgain();
    if (ending.failure && !m_report.error)
        m_report.error = failure(*ending.failure);
    m_report.exitCode = ending.exitCode;
    m_report.findings = m_session.findings();
    // The run that found the bug knows more of it than the one that recorded it.
    std::ranges::replace_if(
        m_report.findings, [this](const Finding& each) { return m_bug && each.message == m_bug->message; },
        m_bug.value_or(Finding{}));
    for (auto& finding : m_report.findings) {
        if (m_hang && isBug(finding.code)) {
            finding.message = concat(m_hang->message, " ", finding.message);
            finding.process = m_hang->process;
        }
    }
    std::ranges::sort(m_report.rows, {}, &LaneRow::position);
    reportMissingResults();
    emit finished();
}

void Command::reportMissingResults() {
    if (m_report.error)
        return;
    if (m_options.failsOnFinding && m_report.checks && m_report.checks->hasCheckedNothing() &&
        std::ranges::none_of(m_report.findings, isBug, &Finding::code))
        m_report.error = failure("No kernel was checked, so the program cannot pass.");
    else if (!m_options.recordingPath.empty())
        emit remarked(qt(concat("There was no stop to record, so ", m_options.recordingPath, " was not written.")));
}

void Command::concludeTimeline() {
    if (!m_report.activities)
        return;
    auto& all = *m_report.activities;
    std::ranges::stable_sort(all, {}, [](const Activity& each) { return std::pair(each.order, each.start); });
    if (m_options.tracePath.empty() || m_report.error)
        return;
    if (const auto saved = client::exportChromeTrace(all, qt(m_options.tracePath)); !saved)
        m_report.error = saved.error();
}

} // namespace warpglass::cli
