#pragma once

#include "engine/Debuggee.h"

#include <chrono>

namespace warpglass::control {

/// Interrupts the running program, for the user's pause or for Warpglass's own work, and recognises those halts.
class Interrupts {
public:
    explicit Interrupts(engine::Debuggee& debuggee) : m_debuggee(debuggee) {}

    void pause();
    bool isPauseWanted() const { return m_isPauseWanted; }
    /// Lets the paused program run on, and pauses it again in a moment.
    void pauseAgainSoon();
    void endPause();
    /// Interrupts the program, unless an interrupt has been sent already.
    void request();
    /// Returns whether one of our interrupts may have caused this halt.
    bool noteHalt(const Halt& halt);

    void noteLaunchAnnounced() { m_quietSince = Clock::now(); }
    void noteResume();
    /// Sends a pause that has come due. Returns true if the engine has been silent so long that it may have missed a
    /// halt.
    bool checkClock();

private:
    using Clock = std::chrono::steady_clock;

    enum class Signal {
        None,
        Sent,
        Overtaken, ///< Another halt came first, so the signal is still pending and arrives when the program resumes.
    };

    static constexpr std::chrono::seconds firstTimeout{2};

    engine::Debuggee& m_debuggee;
    Signal m_signal = Signal::None;
    bool m_isPauseWanted = false;
    std::optional<Clock::time_point> m_pauseDue;
    std::optional<Clock::time_point> m_quietSince; ///< It is set only while launches are being announced.
    std::chrono::seconds m_timeout = firstTimeout;
};

} // namespace warpglass::control
