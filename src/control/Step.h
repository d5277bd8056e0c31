#pragma once

#include "engine/Debuggee.h"

namespace warpglass::control {

/// One step of the user's. It outlasts the halts that come between, at each of which the engine forgets its own.
class Step {
public:
    enum class Progress { Moving, Arrived };
    enum class Catch { PassOver, AbandonStep };

    /// Plans it from the selected thread and frame.
    static Result<Step> plan(engine::StopReader& reader, StepKind kind);

    bool isOnGpu() const { return m_from.gpu.has_value(); }
    /// Whether the engine's next arrival is only in the frame that the step is to go on in.
    bool isReturning() const { return m_phase == Phase::Returning; }

    Result<Progress> start(engine::Debuggee& debuggee);
    /// Takes it on from deeper in the stack: after a halt that was passed, or when the user is looking at a caller.
    Result<Progress> resume(engine::Debuggee& debuggee);
    /// The stepped thread is entering a `catch`. The step is to end there, unless that is inside a call that it passes.
    Result<Catch> followCatch(engine::Threads& threads);
    /// Words the stop at its end. `focus` is where it has ended.
    Result<Stop> arrival(engine::StopReader& reader, const Focus& focus, const Halt& halt) const;

private:
    enum class Phase { Stepping, Returning, FollowingException };

    StepKind m_kind = StepKind::Over;
    Phase m_phase = Phase::Stepping;
    Selection m_from;
    std::vector<Warp> m_block; ///< The warps of the stepped block, as they were before.
    int m_depth = 0;           ///< Of the frame in which the step is to go on, or for a step out, to end.
};

} // namespace warpglass::control
