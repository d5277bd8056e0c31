#pragma once

#include "engine/Interface.h"
#include "model/Capture.h"
#include "model/Memory.h"
#include "model/SessionOrigin.h"
#include "model/Values.h"

#include <functional>

namespace warpglass::engine {

enum class State { Loaded, Running, Stopped, Ended };

using RowSink = std::function<void(std::vector<LaneRow>)>;
using ByteSink = std::function<void(std::string)>;

/// What the panels ask of a stop. `inspect::StopInspector` implements it for every engine, over a `StopReader`.
class Inspection : public Interface {
public:
    virtual Result<Snapshot> snapshot(const SnapshotRequest& request) = 0;
    /// Hands the rows over in chunks, the focused warp's first. On the host there is one row.
    virtual Status lanes(const LanesRequest& request, const RowSink& sink) = 0;
    /// Hands the bytes over in pieces, with zeros in the gaps. For a bad expression, the result says what is wrong.
    virtual Result<MemoryRead> readMemory(const MemoryRequest& request, const ByteSink& sink) = 0;
    virtual Result<Focus> focusWarp(Direction direction) = 0;
};

class Engine;

/// Whatever the agent has under way, from its start to its end. It tells a `Listener` what happens.
class Run : public Interface {
public:
    virtual Capabilities capabilities() const = 0;
    virtual State state() const = 0;
    /// Null for a run with no debugger.
    virtual Engine* engine() = 0;

    virtual Status start() = 0;
    /// Acts on all that has happened since the last call. The agent calls it at each turn of its event loop.
    virtual void processEvents() = 0;
    /// Ends a program that it has started, and detaches from one that it has not.
    virtual void end(Ending ending) = 0;
    virtual Status type(std::string_view text, bool endOfInput) = 0;
};

/// A run that can stop and be looked at. What its capabilities rule out, it refuses with the reason.
class Engine : public Run {
public:
    Engine* engine() final { return this; }

    virtual Status setBreakpoints(const std::vector<Breakpoint>& breakpoints) = 0;
    /// Brings back the breakpoints that the rule for display GPUs has disabled.
    virtual Status debugAnyway() = 0;
    /// Brings them back if their GPU no longer drives a display.
    virtual Status recheckDisplays() = 0;

    /// Goes to the next warp that waits at a breakpoint; when there is none, resumes.
    virtual Status proceed() = 0;
    /// Resumes, passing over the warps that wait at breakpoints.
    virtual Status resumeAll() = 0;
    virtual Status step(StepKind kind) = 0;
    virtual Status runTo(const std::string& file, int line) = 0;
    virtual Status pause() = 0;

    /// Fails unless the program is stopped.
    virtual Result<Inspection*> inspection() = 0;
    /// It may run the program on, to a block that has not started.
    virtual Result<Focus> moveFocus(const FocusTarget& target) = 0;
    virtual Status writeMemory(MemorySpace space, std::uint64_t address, std::string_view bytes) = 0;
    virtual Status assign(const std::string& expression, const std::string& value) = 0;

    struct ConsoleAnswer {
        bool succeeded = false;
        std::string text;
        std::optional<Focus> focus; ///< Absent when the command resumed or ended the program.
    };
    virtual Result<ConsoleAnswer> console(const std::string& command) = 0;
    /// Sends the run's capture as far as it has come.
    virtual Status finishCapture() = 0;
    virtual Status saveDump(const std::string& path) = 0;
    virtual Result<std::vector<std::string>> sourceFiles() = 0;
};

} // namespace warpglass::engine
