#pragma once

#include "session/CaptureSender.h"

#include <chrono>

namespace warpglass::session {

/// One run's capture: gives it room, waits for its launch to end, and sends it to the listener.
class CaptureRun {
public:
    CaptureRun(debugger::Debugger& debugger, Listener& listener, CaptureRequest request)
        : m_debugger(debugger), m_listener(listener), m_request(std::move(request)) {}

    const CaptureRequest& request() const { return m_request; }
    bool isOver() const { return m_isOver; }
    /// Whether every launch must halt, so that the one that was asked for can be told.
    bool awaitsLaunch() const { return !m_isOver && m_request.launch && !m_hasBegun; }

    /// Call before the program starts. It then halts before it ends or gives up the GPU.
    Status watch();
    /// For a module that is about to load on the GPU with that bus id.
    probes::Capture roomOn(const std::string& busId);
    /// False if that leaves it refused.
    bool adopt(ProbedModule& module, probes::ProbeId probe);
    void drop(const ProbedModule& module);
    void refuse(const std::string& why);

    /// Call when the launch that was asked for is about to run, whichever its kernel is.
    void noteLaunch(std::uint64_t grid) { m_grid = grid; }
    /// Sets what its probes are to do.
    void steer();
    /// Call at each halt.
    Status noteHalt(const debugger::Halt& halt);
    /// True now and then while a launch may have ended unseen.
    bool takeHaltWish();
    /// Sends what there is.
    Status finish();
    void noteExit();

private:
    struct Holder {
        ProbedModule* module = nullptr;
        probes::ProbeId probe{};
    };

    /// Leaves a sender, if there is something to send.
    Status look(bool evenIfRunning);
    Status sendRest();
    Status noteSent(const Result<bool>& isAll);
    std::string tooLarge(std::uint64_t threads, const std::vector<NumberType>& types, std::uint64_t free) const;
    void conclude(const CaptureEnding& ending);

    debugger::Debugger& m_debugger;
    Listener& m_listener;
    CaptureRequest m_request;
    std::vector<Holder> m_holders;
    std::optional<CaptureSender> m_sender;
    std::set<debugger::BreakpointNumber> m_hooks;
    std::string m_busId;
    std::optional<std::uint64_t> m_freeAtLoad;
    std::uint64_t m_grid = 0;
    bool m_hasBegun = false;
    bool m_isOver = false;
    std::chrono::steady_clock::time_point m_lastHalt;
};

} // namespace warpglass::session
