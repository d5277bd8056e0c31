#include "engines/recording/RecordingEngine.h"

#include "base/SourcePath.h"
#include "engines/recording/PausedBlock.h"
#include "explain/BreakpointFindings.h"
#include "explain/RecordingFindings.h"
#include "explain/WindowsAdvice.h"
#include "record/RecordingFile.h"
#include "symbols/SourceTexts.h"

#include <algorithm>

namespace warpglass::recording {
namespace {

using engine::State;

std::vector<RecordedSource> usersSources(const playback::RecordedCode& code) {
    std::vector<RecordedSource> sources;
    // A header with no code of its own may still hold constants.
    const symbols::SourceIndex index(code.files());
    for (const auto& file : index.files()) {
        if (auto text = symbols::SourceTexts::instance().textAsBuilt(file))
            sources.push_back({file, std::move(*text)});
    }
    return sources;
}

} // namespace

RecordingEngine::Opened RecordingEngine::forProgram(platform::EventLoop& loop, engine::Listener& listener,
                                                    tools::ToolRun::Setup setup, const RecordRequest& request) {
    std::unique_ptr<RecordingEngine> engine(new RecordingEngine(listener));
    WG_TRY(recorder, ProgramRecorder::prepare(loop, listener, std::move(setup), request, engine->m_watched));
    engine->m_recorder = std::move(recorder);
    return engine;
}

RecordingEngine::Opened RecordingEngine::forFile(engine::Listener& listener, const std::string& path, bool fromStart) {
    listener.report({"Opening the recording"});
    WG_TRY(recording, record::loadRecording(path));
    WG_TRY(trace, playback::Trace::open(std::move(recording)));
    for (const auto& source : trace->recording().sources) {
        symbols::SourceTexts::instance().addRecorded(source.file, source.text);
        listener.sourceRecorded(source);
    }
    std::unique_ptr<RecordingEngine> engine(new RecordingEngine(listener));
    engine->m_player = std::make_unique<Player>(listener, std::move(trace), engine->m_watched);
    engine->m_startsAtFirstHit = fromStart;
    return engine;
}

Capabilities RecordingEngine::capabilities() const {
    return m_recorder ? origin::Recorded::capabilities : origin::Replayed::capabilities;
}

Status RecordingEngine::start() {
    if (m_recorder) {
        WG_CHECK(m_recorder->program().run().start());
        m_state = State::Running;
        m_listener.resumed();
        return Done{};
    }
    const auto stop = m_startsAtFirstHit ? m_player->firstHit() : m_player->playback().trace().recording().stop;
    if (stop)
        return open(*stop);
    for (const auto& breakpoint : m_breakpoints)
        m_listener.found(explain::missInRecordingFinding(breakpoint, m_player->visits().isReached(breakpoint.id)));
    end({});
    return Done{};
}

void RecordingEngine::processEvents() {
    if (!m_recorder || m_state == State::Loaded || m_state == State::Ended)
        return;
    if (m_state == State::Running) {
        auto take = m_recorder->serve();
        if (const auto outcome = !take ? take.error() : *take ? consider(std::move(**take)) : Status(Done{}); !outcome)
            return end({.failure = outcome.error().message});
    }
    // A program that dies while it is held leaves its recording open.
    if (m_state == State::Running)
        m_recorder->program().run().processEvents();
    if (const auto ending = m_recorder->program().ending(); ending && m_state == State::Running) {
        if (!m_recorder->program().explainBlindness())
            explainMisses();
        end(*ending);
    }
}

void RecordingEngine::explainMisses() {
    for (const auto& breakpoint :
         m_hasStopped || m_recorder->request().operation ? std::vector<Breakpoint>() : m_breakpoints) {
        if (!hasPlace(breakpoint.kind) || m_recorder->modules().hasExplained(breakpoint.id))
            continue;
        const auto finding = m_recorder->modules().isEmpty() ? explain::noDeviceCodeFinding(breakpoint)
                             : !m_recorder->modules().haveCodeFor(breakpoint)
                                 ? explain::notInDeviceCodeFinding(breakpoint)
                             : m_recorder->mostLaunches() == 0
                                 ? explain::neverBoundFinding(breakpoint, {.deviceCode = true})
                                 : explain::neverHitFinding(breakpoint, {.mostLaunches = m_recorder->mostLaunches()});
        m_listener.found(finding);
        m_listener.breakpointChanged({.id = breakpoint.id, .state = BindState::NeverBound, .reason = finding.message});
    }
}

std::optional<record::RecordedStop> RecordingEngine::stopIn(const ProgramRecorder::Take& take) {
    const auto& playback = m_player->playback();
    if (take.isForOperation)
        return stopAtOperation(playback, *m_recorder->request().operation, m_recorder->facts());
    auto stop = take.elsewhere ? std::nullopt : m_player->firstHit();
    if (!take.fault.empty()) {
        // A breakpoint before the fault comes first, and the fault is then told along with it.
        const auto fault = stopAtFault(playback, take.fault, m_recorder->facts());
        if (stop && fault)
            stop->findings = fault->findings;
        return stop ? stop : fault;
    }
    if (!stop && take.wasReset)
        return stopAtPause(playback);
    if (stop || !take.isForPause)
        return stop;
    if (take.isRunning)
        return stopAtPause(playback);
    const auto& first = playback.trace().records().front();
    return record::RecordedStop{.description = "Paused at the start of a recorded launch.",
                                .thread = first.warp * lanesPerWarp + firstLaneOf(first.lanes)};
}

Status RecordingEngine::consider(ProgramRecorder::Take take) {
    m_isHolding = true;
    m_again = take.again;
    m_outOfTimeAfter = take.outOfTimeAfter;
    m_player.reset();
    if (take.recording) {
        WG_TRY(trace, playback::Trace::open(std::move(*take.recording)));
        m_player = std::make_unique<Player>(m_listener, std::move(trace), m_watched);
        m_player->setBreakpoints(take.breakpoints);
    }
    if (const auto stop = m_player ? stopIn(take) : std::nullopt) {
        auto& trace = m_player->playback().trace();
        trace.setStop(*stop);
        trace.setSources(usersSources(trace.code()));
        m_recorder->setPauseWanted(false);
        WG_CHECK(open(*stop));
        if (!take.fault.empty() && stop->findings.empty())
            explainTrouble(take);
        return Done{};
    }
    if (take.isForOperation) {
        end({});
        return Done{};
    }
    if (take.elsewhere && !m_hasStopped) {
        // A second run that misses as well would lead to a third, so it only says what happened.
        const bool isSecondRun = m_recorder->request().launch != 0;
        m_listener.found(explain::hitElsewhereFinding(*take.elsewhere, isSecondRun));
        end({});
        return Done{};
    }
    if (take.elsewhere)
        m_listener.found(explain::hitElsewhereFinding(*take.elsewhere, false));
    else
        explainTrouble(take);
    return resumeAll();
}

void RecordingEngine::explainTrouble(const ProgramRecorder::Take& take) {
    const auto other = take.troubled != take.again ? take.troubled : std::nullopt;
    if (!take.fault.empty())
        m_listener.found(explain::faultElsewhereFinding(take.fault, *take.again.block, other));
    else if (take.outOfTimeAfter)
        m_listener.found(explain::outOfTimeFinding(*take.outOfTimeAfter, false));
    else if (take.isRunning)
        m_listener.found(take.isForPause ? explain::pausedElsewhereFinding(*take.again.block, other)
                                         : explain::longLaunchFinding());
}

Status RecordingEngine::open(const record::RecordedStop& stop) {
    m_state = State::Stopped;
    m_hasStopped = true;
    const auto& recording = m_player->playback().trace().recording();
    const bool endsEarly = recording.isCut && recording.stop.reason != StopReason::Paused;
    if (m_outOfTimeAfter)
        m_listener.found(explain::outOfTimeFinding(*m_outOfTimeAfter, true));
    if (recording.gap || (endsEarly && !m_outOfTimeAfter))
        m_listener.found(explain::truncatedFinding(recording.gap.has_value(), endsEarly && !m_outOfTimeAfter, m_again));
    return m_player->open(stop);
}

void RecordingEngine::end(Ending ending) {
    if (std::exchange(m_state, State::Ended) == State::Ended)
        return;
    if (m_recorder)
        m_recorder->program().run().end({});
    if (const auto operation = m_recorder && !m_hasStopped ? m_recorder->request().operation : std::nullopt) {
        m_listener.found({operation->code, operation->message, operation->remedy});
        m_listener.found(explain::notRepeatedFinding());
    }
    symbols::SourceTexts::instance().clear();
    m_listener.report({});
    m_listener.ended(ending);
}

Status RecordingEngine::type(std::string_view text, bool endOfInput) {
    return m_recorder ? m_recorder->program().run().type(text, endOfInput) : Done{};
}

Status RecordingEngine::setBreakpoints(const std::vector<Breakpoint>& breakpoints) {
    m_breakpoints.clear();
    std::size_t watchpoints = 0;
    for (const auto& breakpoint : breakpoints) {
        const bool isTooMany =
            breakpoint.enabled && breakpoint.kind == BreakpointKind::Write && ++watchpoints > inject::mostWatched;
        const auto usable = isTooMany
                                ? badInput(concat("Only ", inject::mostWatched, " watchpoints can be enabled at once."))
                                : playback::checkRecordable(breakpoint);
        if (usable && breakpoint.enabled)
            m_breakpoints.push_back(breakpoint);
        else if (breakpoint.enabled)
            m_listener.breakpointChanged(
                {.id = breakpoint.id, .state = BindState::Failed, .reason = usable.error().message});
    }
    if (m_recorder && !m_recorder->request().operation)
        m_recorder->setBreakpoints(m_breakpoints);
    auto applying = m_breakpoints;
    if (m_recorder)
        std::erase_if(applying, [ordinal = m_recorder->facts().launch.ordinal](const auto& each) {
            return each.launch.value_or(ordinal) != ordinal;
        });
    if (m_player)
        m_player->setBreakpoints(applying);
    return Done{};
}

Result<Player*> RecordingEngine::stopped() {
    if (m_state != State::Stopped)
        return Error{ErrorKind::WrongState, "The program is not stopped."};
    return m_player.get();
}

Status RecordingEngine::proceed() {
    WG_TRY(player, stopped());
    WG_TRY(isHit, player->goToNextHit(Direction::Next));
    return isHit ? Done{} : resumeAll();
}

Status RecordingEngine::resumeAll() {
    if (!m_recorder) {
        WG_TRY(player, stopped());
        return player->continueToEnd();
    }
    if (!std::exchange(m_isHolding, false))
        return Error{ErrorKind::WrongState, "The program is not stopped."};
    m_player.reset();
    m_recorder->release();
    if (std::exchange(m_state, State::Running) == State::Stopped)
        m_listener.resumed();
    return Done{};
}

Status RecordingEngine::step(StepKind kind, bool /*justMyCode*/) {
    WG_TRY(player, stopped());
    return player->step(kind, Direction::Next);
}

Status RecordingEngine::runTo(const std::string& file, int line) {
    WG_TRY(player, stopped());
    return player->runTo(file, line, Direction::Next);
}

Status RecordingEngine::pause() {
    if (m_state == State::Running) {
        m_recorder->setPauseWanted(true);
        m_listener.report({"Waiting for a launch that is recorded"});
    }
    return Done{};
}

Result<engine::Inspection*> RecordingEngine::inspection() {
    WG_TRY(player, stopped());
    return player;
}

Result<engine::TimeTravel*> RecordingEngine::timeTravel() {
    WG_TRY(player, stopped());
    return player;
}

Result<Focus> RecordingEngine::moveFocus(const FocusTarget& target) {
    WG_TRY(player, stopped());
    const auto& launch = player->playback().trace().recording().launch;
    if (!target.block || target.block == launch.block || !isInside(*target.block, launch.gridDim))
        return player->focus().moveTo(target);
    if (auto request = m_again) {
        request->block = target.block;
        m_listener.found(explain::otherBlockFinding(*request));
    }
    return badInput(concat("Block (", toString(*target.block), ") is not in this recording, which is of block (",
                           toString(launch.block), ")."));
}

Result<std::vector<std::string>> RecordingEngine::sourceFiles() {
    if (!m_player)
        return badInput("The sources are listed once a launch has been recorded.");
    return m_player->playback().trace().code().files();
}

} // namespace warpglass::recording
