#pragma once

#include "engine/Debuggee.h"

#include <chrono>

namespace warpglass::control {

/// Halts the running program, for the user's pause or for Warpglass's own sake, and tells such halts from others.
class Interrupts {
public:
    explicit Interrupts(engine::Debuggee& debuggee) : m_debuggee(debuggee) {}

    void pause();
    bool isPauseWanted() const { return m_isPauseWanted; }
    /// Lets the paused program run on, and pauses it again in a moment.
    void pauseAgainSoon();
    void endPause();
    /// Halts the program, unless a halt is on its way already.
    void request();
    /// True if an interrupt of ours may be the cause of this halt.
    bool noteHalt(const Halt& halt);

    void noteLaunchAnnounced() { m_quietSince = Clock::now(); }
    void noteResume();
    /// Makes a pause that is due. True when the engine has been silent for so long that it may have missed a halt.
    bool checkClock();

private:
    using Clock = std::chrono::steady_clock;

    enum class Signal {
        None,
        Sent,
        Overtaken, ///< Another halt came first, so it is still pending and strikes as soon as the program runs again.
    };

    static constexpr std::chrono::seconds firstPatience{2};

    engine::Debuggee& m_debuggee;
    Signal m_signal = Signal::None;
    bool m_isPauseWanted = false;
    std::optional<Clock::time_point> m_pauseDue;
    std::optional<Clock::time_point> m_quietSince; ///< Set once launches are being announced.
    std::chrono::seconds m_patience = firstPatience;
};

} // namespace warpglass::control
