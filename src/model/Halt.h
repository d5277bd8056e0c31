#pragma once

#include "model/Warps.h"

#include <variant>

namespace warpglass {

enum class BreakpointNumber : int {};

struct CodeLocation {
    enum class State {
        Enabled,
        Disabled, ///< cuda-gdb disables the location in a kernel's host stub.
        ConditionInvalid,
    };

    State state = State::Enabled;
    std::uint64_t address = 0; ///< 0 until the code is in memory.
    std::string function;
    std::string file;
    int line = 0;
};

/// A breakpoint as it is installed in the engine.
struct EngineBreakpoint {
    BreakpointNumber number{};
    bool ordinary = true; ///< False for a temporary breakpoint, a watchpoint and the like.
    bool enabled = true;
    std::string place; ///< The location as it was given to the engine.
    std::string condition;
    std::vector<CodeLocation> locations;
};

/// Stops that the engine has as settings, not as breakpoints.
struct StopSettings {
    bool atKernelEntry = false;
    bool atApiError = false;
    bool announceLaunches = false; ///< Announcing costs about 1 ms for each launch.

    bool operator==(const StopSettings&) const = default;
};

struct ThrownException {
    std::string type;
    std::optional<std::string> what; ///< This is set only for a type that derives from `std::exception`.
};

/// Why the program has halted, as far as the engine knows. Only some halts become stops that the user sees.
struct Halt {
    enum class Cause {
        Breakpoint,
        KernelEntry,
        Arrived,
        Interrupt,
        Trap,
        Signal,
        GpuException,
        ApiError,
        Internal, ///< The engine has halted the program for its own sake.
    };

    Cause cause = Cause::Arrived;
    BreakpointNumber breakpoint{};
    bool temporary = false;
    bool crossedBarrier = false; ///< cuda-gdb had to step other warps of the block too.
    std::string detail;          ///< The signal, exception or API error; for `Arrived`, a value that was returned.
    std::string conditionError;
    Selection selection;
    std::string remark; ///< The debugger's own message about a GPU exception.
};

struct Exited {
    int exitCode = 0;
};

/// The program was ended by cuda-gdb, or by a console command.
struct ProgramGone {
    std::string reason;
};

/// The interrupt failed: cuda-gdb 13.0 ignores commands and signals while stepping a lane that awaits a spinning one.
struct InterruptIgnored {};

struct BreakpointChanged {
    EngineBreakpoint breakpoint;
};

struct BreakpointDeleted {
    BreakpointNumber number{};
};

struct KernelLaunched {
    KernelId id{};
    std::string name;
    Extent gridDim;
    Extent blockDim;
};

/// A message that the debugger printed without being asked.
struct Remark {
    std::string text;
    std::string gpuFault; ///< The driver's name for a kernel's bad access, if that is what a call has returned.
};

/// The debugged process is no longer the launcher, but the program that the launcher started.
struct ChildFollowed {
    std::string program;
};

using RunEvent = std::variant<Halt, Exited, ChildFollowed, ProgramGone, InterruptIgnored, BreakpointChanged,
                              BreakpointDeleted, KernelLaunched, Remark>;

} // namespace warpglass
