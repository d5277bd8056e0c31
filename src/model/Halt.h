#pragma once

#include "model/Warps.h"

#include <variant>

namespace warpglass {

enum class BreakpointNumber : int {};

struct CodeLocation {
    enum class State {
        Enabled,
        Disabled, ///< cuda-gdb does this to the host stub of a kernel.
        ConditionInvalid,
    };

    State state = State::Enabled;
    std::uint64_t address = 0; ///< 0 until the code is in memory.
    std::string function;
    std::string file;
    int line = 0;
};

/// A breakpoint as the engine has it.
struct Installed {
    BreakpointNumber number{};
    bool ordinary = true; ///< Neither temporary, nor a watchpoint or the like.
    bool enabled = true;
    std::string place; ///< As it was asked for.
    std::string condition;
    std::vector<CodeLocation> locations;
};

/// Stops that the engine has as settings, not as breakpoints.
struct StopSettings {
    bool atKernelEntry = false;
    bool atApiError = false;
    bool announceLaunches = false; ///< Costs about 1 ms a launch.

    bool operator==(const StopSettings&) const = default;
};

struct ThrownException {
    std::string type;
    std::optional<std::string> what; ///< Only for a type that derives from `std::exception`.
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
    std::string remark; ///< On an exception.
};

struct Exited {
    int exitCode = 0;
};

/// The program was ended by cuda-gdb, or by a console command.
struct ProgramGone {
    std::string reason;
};

/// cuda-gdb 13.0 heeds neither commands nor signals while it steps a lane that waits for a spinning one.
struct InterruptIgnored {};

struct BreakpointChanged {
    Installed breakpoint;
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

/// Something that the debugger said unasked.
struct Remark {
    std::string text;
    std::string gpuFault; ///< The driver's name for a kernel's bad access, if that is what a call has returned.
};

/// A launcher's child has taken its place.
struct Followed {
    std::string program;
};

using RunEvent = std::variant<Halt, Exited, Followed, ProgramGone, InterruptIgnored, BreakpointChanged,
                              BreakpointDeleted, KernelLaunched, Remark>;

} // namespace warpglass
