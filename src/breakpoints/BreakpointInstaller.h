#pragma once

#include "breakpoints/BreakpointAssessor.h"
#include "breakpoints/HaltSettings.h"

namespace warpglass::breakpoints {

/// Keeps the engine's breakpoints in step with the table.
class BreakpointInstaller {
public:
    BreakpointInstaller(engine::Debuggee& debuggee, BreakpointTable& table, BreakpointAssessor& assessor,
                        HaltSettings& halts)
        : m_debuggee(debuggee), m_table(table), m_assessor(assessor), m_halts(halts) {}

    /// Applies the table's changes to the engine, and reports the statuses. The program must be halted.
    Status sync();
    /// The name to give the engine for a source file.
    Result<std::string> nameOfSource(const std::string& file);
    /// Drops the cached list of sources, when the session has followed a child into another program.
    void forgetSources() { m_sources.reset(); }

private:
    Status syncEntry(TrackedBreakpoint& entry);
    Status install(TrackedBreakpoint& entry);
    Status seekInstruction(TrackedBreakpoint& entry);
    Status switchLocations(TrackedBreakpoint& entry);

    engine::Debuggee& m_debuggee;
    BreakpointTable& m_table;
    BreakpointAssessor& m_assessor;
    HaltSettings& m_halts;
    std::optional<std::vector<std::string>> m_sources;
};

} // namespace warpglass::breakpoints
