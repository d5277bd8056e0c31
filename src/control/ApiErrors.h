#pragma once

#include "engine/Listener.h"
#include "engine/StopReader.h"
#include "explain/FailedCalls.h"
#include "model/Halt.h"

namespace warpglass::control {

/// Reports the program's failed CUDA calls. Each one halts the program briefly, since only the stack gives its line.
class ApiErrors {
public:
    ApiErrors(engine::StopReader& reader, engine::Listener& listener, platform::Path program)
        : m_reader(reader), m_listener(listener), m_program(std::move(program)) {}

    void setProgram(platform::Path program) { m_program = std::move(program); }
    /// Returns false after 32 halts for errors that were already known. Later failures are reported without a line.
    bool wantsHalts() const;
    void noteRemark(std::string_view text);
    /// Returns false if the failed call is one that the runtime made by itself, inside the program's call.
    Result<bool> noteHalt(const Halt& halt);
    Status noteSignal(const Halt& halt);
    explain::FailedCalls& calls() { return m_calls; }

private:
    Status addLaunchFacts(explain::FailedCall& call);

    engine::StopReader& m_reader;
    engine::Listener& m_listener;
    platform::Path m_program;
    explain::FailedCalls m_calls;
    std::vector<std::string> m_driverSaid;
    unsigned m_idleHalts = 0;
};

} // namespace warpglass::control
