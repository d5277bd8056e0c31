#pragma once

#include "model/Halt.h"
#include "steering/CaptureSender.h"

#include <chrono>

namespace warpglass::steering {

/// One run's capture: gives it room, waits for its launch to end, and sends it to the listener.
class CaptureRun {
public:
    CaptureRun(engine::StopReader& reader, engine::Listener& listener, CaptureRequest request)
        : m_reader(reader), m_listener(listener), m_request(std::move(request)) {}

    const CaptureRequest& request() const { return m_request; }
    bool isOver() const { return m_isOver; }
    /// Whether it has probes whose values would be lost with the GPU's memory.
    bool needsLastLook() const { return !m_isOver && !m_holders.empty(); }

    /// For a module that is about to load on the GPU with that bus id.
    probes::Capture roomOn(const std::string& busId);
    /// False if that leaves it refused.
    bool adopt(ProbedModule& module, probes::ProbeId probe);
    void drop(const ProbedModule& module, const std::string& why);
    void refuse(const std::string& why);

    /// Sets what its probes are to do. They are off while the launch that it is limited to is not running.
    void steer(bool isParked);
    /// Looks whether its launch has ended, at a halt that is not for a last look.
    Status noteHalt(const Halt& halt);
    /// Reads it at the halt at which the program has waited for its work and is about to give up the GPU. The answer
    /// may ask the library for a copy, which then goes to `takeCopy`. After a copy that failed, call this again.
    Result<inject::Answer> takeLastLook();
    Result<inject::Answer> takeCopy(std::string_view bytes);
    /// True now and then while a launch may have ended unseen.
    bool takeHaltRequest();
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
    Status endSending(const Status& outcome);
    std::string tooLarge(std::uint64_t threads, const std::vector<NumberType>& types, std::uint64_t free) const;
    void conclude(const CaptureEnding& ending);

    engine::StopReader& m_reader;
    engine::Listener& m_listener;
    CaptureRequest m_request;
    std::vector<Holder> m_holders;
    std::optional<CaptureSender> m_sender;
    std::string m_busId;
    std::optional<std::uint64_t> m_freeAtLoad;
    bool m_hasBegun = false;
    bool m_isOver = false;
    std::chrono::steady_clock::time_point m_lastHalt;
};

} // namespace warpglass::steering
