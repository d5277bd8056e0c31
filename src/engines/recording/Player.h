#pragma once

#include "engines/recording/RecordingReader.h"
#include "engines/recording/Visits.h"
#include "inspect/StopInspector.h"

namespace warpglass::recording {

/// One recording as a debug session: its breakpoints, the moves through it in both directions, and the panels' answers.
class Player final : public engine::Inspection, public engine::TimeTravel {
public:
    Player(engine::Listener& listener, std::unique_ptr<playback::Trace> opened, WatchedRanges& watched);

    playback::Playback& playback() { return m_playback; }
    inspect::FocusControl& focus() { return m_focus; }

    const Visits& visits() const { return m_visits; }
    void setBreakpoints(const std::vector<Breakpoint>& breakpoints);
    /// Returns the first hit of the recording as a stop.
    std::optional<record::RecordedStop> firstHit() const;
    /// Stops there, and reports the findings that belong to that stop and to the recording.
    Status open(const record::RecordedStop& stop);

    /// Returns false, and stays where it is, if there is no further hit.
    Result<bool> goToNextHit(Direction direction);
    /// For a recording with no further hit, goes to the stop that it was made with, or else to the warp's last step.
    Status continueToEnd();
    Status step(StepKind kind, Direction direction);
    Status runTo(const std::string& file, int line, Direction direction);

    Result<Snapshot> snapshot(const SnapshotRequest& request) override;
    Status lanes(const LanesRequest& request, const engine::RowSink& sink) override {
        return m_inspector.lanes(request, sink);
    }
    Result<MemoryRead> readMemory(const MemoryRequest& request, const engine::ByteSink& sink) override {
        return m_inspector.readMemory(request, sink);
    }
    Result<Focus> focusWarp(Direction direction) override { return m_inspector.focusWarp(direction); }

    Status stepBack(StepKind kind) override { return step(kind, Direction::Previous); }
    Status continueBack() override;
    Status runBackTo(const std::string& file, int line) override { return runTo(file, line, Direction::Previous); }
    Status goTo(Moment moment, const std::optional<ThreadIdx>& thread) override;
    Status goToStep(std::uint64_t step) override;
    Status saveRecording(const std::string& path) override;

private:
    using Visit = Visits::Visit;

    const playback::Trace& trace() const { return m_playback.trace(); }
    Moment here() const { return m_playhead.frame().now; }
    unsigned warp() const { return m_playhead.thread() / lanesPerWarp; }
    const std::vector<Moment>& stepsOfWarp();
    WarpProgress progress();
    Status stopAt(const record::RecordedStop& stop);
    Status stopAfterMove(Moment moment, unsigned thread, std::string_view verb);

    engine::Listener& m_listener;
    playback::Playback m_playback;
    Playhead m_playhead{m_playback};
    RecordingReader m_reader{m_playhead};
    inspect::FocusControl m_focus{m_reader};
    inspect::ThreadSurvey m_survey{m_reader};
    inspect::NotedArguments m_noArguments;
    inspect::StopInspector m_inspector;
    Visits m_visits;
    std::map<unsigned, std::vector<Moment>> m_steps;
    std::optional<std::vector<LineCount>> m_lineCounts;
};

} // namespace warpglass::recording
