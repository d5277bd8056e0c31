#pragma once

#include "debugger/Debugger.h"
#include "explain/FailedCalls.h"
#include "session/Listener.h"

namespace warpglass::session {

/// Reports the program's failed CUDA calls. Each halts it for a moment, as only the stack tells the line.
class ApiErrors {
public:
    ApiErrors(debugger::Debugger& debugger, Listener& listener, os::Path program)
        : m_debugger(debugger), m_listener(listener), m_program(std::move(program)) {}

    /// Call when another program has taken the first one's place.
    void setProgram(os::Path program) { m_program = std::move(program); }
    /// False once so many halts have told nothing new that they slow the program. Calls are then told without a line.
    bool wantsHalts() const;
    void noteRemark(std::string_view text);
    /// False for a step on the way to the failure of the call that the program has made.
    Result<bool> noteHalt(const debugger::Halt& halt);
    Status noteSignal(const debugger::Halt& halt);
    explain::FailedCalls& calls() { return m_calls; }

private:
    Status addLaunchFacts(explain::FailedCall& call);

    debugger::Debugger& m_debugger;
    Listener& m_listener;
    os::Path m_program;
    explain::FailedCalls m_calls;
    std::vector<std::string> m_driverSaid;
    unsigned m_idleHalts = 0;
};

/// For a launch that lacks registers: its kernel's, from the file that launched it. That is `program` where the
/// launching frame names none.
void addRegisters(explain::FailedCall& call, const os::Path& program = {});

} // namespace warpglass::session
