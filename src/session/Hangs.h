#pragma once

#include "session/Listener.h"
#include "session/ThreadSurvey.h"

namespace warpglass::session {

/// Looks for threads that wait at a barrier, or in a shuffle or the like, for others that never come.
class Hangs {
public:
    Hangs(debugger::Debugger& debugger, Listener& listener, explain::Samples samples)
        : m_debugger(debugger), m_listener(listener), m_samples(samples), m_survey(debugger) {}

    /// Call at a pause. True when the program is to run for a moment, and this is then to be called again.
    Result<bool> wantsAnotherLook();
    /// Call at every stop.
    void endLooking() { m_firstLook.reset(); }
    ThreadSurvey& survey() { return m_survey; }

private:
    Result<std::optional<Finding>> findingFor(ThreadSurvey::Waits& waits);

    debugger::Debugger& m_debugger;
    Listener& m_listener;
    explain::Samples m_samples;
    ThreadSurvey m_survey;
    std::optional<ThreadSurvey::Waits> m_firstLook;
};

} // namespace warpglass::session
