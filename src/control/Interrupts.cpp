#include "control/Interrupts.h"

#include <utility>

namespace warpglass::control {

void Interrupts::pause() {
    m_isPauseWanted = true;
    m_signal = Signal::Sent;
    m_debuggee.interrupt();
}

void Interrupts::pauseAgainSoon() {
    constexpr std::chrono::milliseconds moment{250};
    m_isPauseWanted = false;
    m_pauseDue = Clock::now() + moment;
}

void Interrupts::endPause() {
    m_isPauseWanted = false;
    m_pauseDue.reset();
}

void Interrupts::request() {
    if (std::exchange(m_signal, Signal::Sent) != Signal::Sent)
        m_debuggee.interrupt();
}

bool Interrupts::noteHalt(const Halt& halt) {
    const bool isInterrupt = halt.cause == Halt::Cause::Interrupt;
    if (!isInterrupt)
        m_timeout = firstTimeout;
    return std::exchange(m_signal, m_signal == Signal::Sent && !isInterrupt ? Signal::Overtaken : Signal::None) !=
           Signal::None;
}

void Interrupts::noteResume() {
    if (m_quietSince)
        m_quietSince = Clock::now();
}

bool Interrupts::checkClock() {
    if (m_pauseDue && Clock::now() > *m_pauseDue) {
        m_pauseDue.reset();
        pause();
    }
    // cuda-gdb 13.0 now and then misses a halt of the GPU while it is announcing launches, and waits for ever.
    // An interrupt makes it look. In a program that is only busy, the interrupts come ever more rarely.
    if (!m_quietSince || Clock::now() <= *m_quietSince + m_timeout)
        return false;
    m_quietSince = Clock::now();
    m_timeout *= 2;
    return true;
}

} // namespace warpglass::control
