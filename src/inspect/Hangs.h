#pragma once

#include "engine/Listener.h"
#include "inspect/ThreadSurvey.h"

namespace warpglass::inspect {

/// Looks for threads that wait at a barrier, or in a shuffle or the like, for others that never come.
class Hangs {
public:
    Hangs(engine::StopReader& reader, engine::Listener& listener, explain::Samples samples)
        : m_reader(reader), m_listener(listener), m_samples(samples), m_survey(reader) {}

    /// Looks at a paused program. True when the program is to run for a moment, and this is then to be called again.
    Result<bool> wantsAnotherLook();
    /// Forgets a first look that a stop has overtaken.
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
