#pragma once

#include "engine/Engine.h"
#include "inspect/FocusControl.h"
#include "inspect/Grids.h"
#include "inspect/ThreadSurvey.h"

namespace warpglass::inspect {

/// Answers the panels' requests at a stop, for any engine.
class StopInspector final : public engine::Inspection {
public:
    /// The facts about a stop that come from run control, because a `StopReader` does not have them.
    struct RunFacts {
        /// Returns the host call stack that launched a grid, innermost call first.
        std::function<Result<std::vector<SourcePlace>>(KernelId grid)> launchedFrom;
        std::function<Result<bool>(std::uint64_t pc)> isAtBreakpoint;
        const NotedArguments& arguments;
        bool hasHostThreads = false;
    };

    StopInspector(engine::StopReader& reader, Supervisor& supervisor, FocusControl& focus, ThreadSurvey& survey,
                  RunFacts facts)
        : m_reader(reader), m_supervisor(supervisor), m_focus(focus), m_survey(survey), m_facts(std::move(facts)) {}

    /// Records the reason for a new stop. The stop's thread must be the selected one.
    void noteStop(StopReason reason);

    Result<Snapshot> snapshot(const SnapshotRequest& request) override;
    Status lanes(const LanesRequest& request, const engine::RowSink& sink) override;
    Result<MemoryRead> readMemory(const MemoryRequest& request, const engine::ByteSink& sink) override;
    Result<Focus> focusWarp(Direction direction) override { return m_focus.moveToWarp(direction); }

private:
    Result<WarpMap> warpMap();

    engine::StopReader& m_reader;
    Supervisor& m_supervisor;
    FocusControl& m_focus;
    ThreadSurvey& m_survey;
    RunFacts m_facts;
    bool m_isPaused = false;
    std::optional<WarpSlot> m_faulted;
};

} // namespace warpglass::inspect
