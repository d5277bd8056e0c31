#pragma once

#include "client/session/DebugSession.h"
#include "support/Environment.h"

namespace warpglass::test {

/// A session on the real agent, one blocking call at a time. What fails unexpectedly throws.
class Driver {
public:
    Driver();

    client::DebugSession& session() { return m_session; }
    /// Takes the command line's form.
    BreakpointId breakAt(const std::string& spec, const std::function<void(Breakpoint&)>& adjust = {});
    void edit(BreakpointId id, const std::function<void(Breakpoint&)>& change);
    void allowProbes(bool allowed) { m_probes = allowed; }
    BreakpointStatus status(BreakpointId id);

    /// Each of these returns when the program has stopped or ended, or the request was refused.
    void launch(const protocol::LaunchRequest& request);
    void launch(const std::string& program, const std::vector<std::string>& args = {});
    void openDump(const std::string& path);
    void attach(int processId);
    void proceed();
    void step(StepKind kind = StepKind::Over);
    void focus(const FocusTarget& target);
    std::string console(const std::string& command);
    /// Runs it from a script, which Warpglass does not look into, to see what cuda-gdb alone would say.
    std::string uncheckedConsole(const std::string& command);
    void assign(const std::string& expression, const std::string& value);
    void settle();

    Snapshot snapshot(const SnapshotRequest& request);
    MemoryBlock memory(const MemoryRequest& request);
    Variable watch(const std::string& expression);
    std::string value(const std::string& expression) { return watch(expression).value.text; }
    /// Continues to the end, and gives the value of an expression at each stop.
    std::vector<std::string> valuesAtEveryStop(const std::string& expression);
    std::vector<Variable> children(const PageRequest& page);
    std::vector<LaneRow> lanes(const LanesRequest& request);

    /// These throw unless the program is stopped, on the GPU for `gpu`.
    const Stop& stop() const;
    int line() const;
    const GpuFocus& gpu() const;
    bool hasFinding(FindingCode code) const;
    /// Each finding as "CODE LINE: MESSAGE".
    std::vector<std::string> findings() const;
    /// The latest refusal, which this forgets.
    std::string takeRefusal();
    const std::optional<Ending>& ending() const { return m_ending; }
    const std::string& output() const { return m_output; }

private:
    client::DebugSession m_session;
    std::optional<Ending> m_ending;
    bool m_probes = true;
    std::string m_refusal;
    std::string m_output;
    std::string m_consoleText;
};

struct CliResult {
    int status = 0;
    std::string output;
    std::string errors;
};

CliResult runCli(const std::vector<std::string>& arguments, const std::string& input = "");

} // namespace warpglass::test
