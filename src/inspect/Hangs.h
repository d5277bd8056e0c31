#pragma once

#include "engine/Listener.h"
#include "inspect/ThreadSurvey.h"

namespace warpglass::inspect {

/// Detects hangs: threads that wait at a barrier, or in a shuffle or similar instruction, for others that never come.
class Hangs {
public:
    Hangs(engine::StopReader& reader, engine::Listener& listener, explain::Samples samples)
        : m_reader(reader), m_listener(listener), m_samples(samples), m_survey(reader) {}

    enum class Verdict {
        NoHang,
        Hang,              ///< It has been reported, and the thread that explains it is selected.
        NeedsSecondSample, ///< The caller is to run the program for a moment, and then sample again.
    };

    /// Samples a paused program, and reports a hang that it is sure of.
    Result<Verdict> sample();
    /// Discards the first sample, for when another stop comes before the second.
    void endLooking() { m_firstLook.reset(); }
    ThreadSurvey& survey() { return m_survey; }

private:
    Result<std::optional<Finding>> findingFor(ThreadSurvey::Waits& waits);

    engine::StopReader& m_reader;
    engine::Listener& m_listener;
    explain::Samples m_samples;
    ThreadSurvey m_survey;
    std::optional<ThreadSurvey::Waits> m_firstLook;
};

} // namespace warpglass::inspect
