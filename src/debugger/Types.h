#pragma once

#include "core/Stop.h"

#include <map>
#include <variant>
#include <vector>

namespace warpglass::debugger {

/// Where a warp sits on the hardware.
struct WarpSlot {
    int device = 0;
    int sm = 0;
    int warp = 0;

    auto operator<=>(const WarpSlot&) const = default;
};

struct GpuSeat {
    GpuThread thread;
    WarpSlot slot;
    unsigned lane = 0;
};

/// The thread and frame in which cuda-gdb evaluates.
struct Selection {
    std::optional<GpuSeat> gpu;
    int hostThread = 1;
    Frame frame;
};

using LaneMask = std::uint32_t;

inline bool hasLane(LaneMask mask, unsigned lane) {
    return ((mask >> lane) & 1U) != 0;
}

struct Warp {
    WarpSlot slot;
    KernelId kernel{};
    BlockIdx block;
    Extent blockDim;
    unsigned index = 0; ///< In its block.
    LaneMask active = 0;
    LaneMask divergent = 0;
    std::uint64_t pc = 0; ///< Of the active lanes.

    GpuThread threadOf(unsigned lane) const { return {kernel, block, threadAt(index * lanesPerWarp + lane, blockDim)}; }
    LaneState stateOf(unsigned lane) const {
        return hasLane(active, lane) ? LaneState::Active
                                     : (hasLane(divergent, lane) ? LaneState::Inactive : LaneState::Exited);
    }
};

struct FaultedLane {
    WarpSlot slot;
    unsigned lane = 0;
    std::string exception;
};

/// What a recording holds beside MI, each with the letter that marks its lines.
enum class Traffic : char {
    File = 'f',     ///< What the last `dump` command wrote.
    Mappings = 'm', ///< The text of /proc/PID/maps.
    Module = 'c',   ///< The path of one of cuda-gdb's copies of a cubin, a zero, and the cubin.
    Library = 'l',  ///< A message of the injected library.
    Answer = 'a',   ///< The library's question has been answered.
};

/// The inactive lanes of a warp, by the address at which they wait.
using Branches = std::map<std::uint64_t, LaneMask>;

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

/// A breakpoint as cuda-gdb has it.
struct Installed {
    BreakpointNumber number{};
    bool ordinary = true; ///< Neither temporary, nor a watchpoint or the like.
    bool enabled = true;
    std::string place; ///< As it was asked for.
    std::string condition;
    std::vector<CodeLocation> locations;
};

/// Why the program stopped, as far as cuda-gdb says.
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
        DriverNotice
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

/// Something that cuda-gdb said unasked.
struct Remark {
    std::string text;
    std::string gpuFault; ///< The driver's name for a kernel's bad access, if that is what a call has returned.
};

/// A launcher's child has taken its place.
struct Followed {
    std::string program;
};

using Event = std::variant<Halt, Exited, Followed, ProgramGone, InterruptIgnored, BreakpointChanged, BreakpointDeleted,
                           KernelLaunched, Remark>;

} // namespace warpglass::debugger
