#pragma once

#include "base/Result.h"
#include "model/ThreadFilter.h"

#include <vector>

namespace warpglass {

/// Chosen by the front end, from 1 up. Those made in cuda-gdb's console get negative ones from the agent.
enum class BreakpointId : int {};

enum class BreakpointKind {
    Line,
    Function,
    EveryLaunch,
    ApiError,
    Write, ///< Stops after a kernel's store or atomic to the memory of `Breakpoint::expression`.
    Instruction,
    Console, ///< A watchpoint, catchpoint or the like, made in cuda-gdb's console. It ends with the run.
};

/// An instruction, named so that it is found again in another run.
struct InstructionPlace {
    std::string symbol; ///< Its function's.
    std::uint64_t offset = 0;
    std::string opcode;
    unsigned earlier = 0; ///< How many instructions of its line have that opcode before it.

    bool operator==(const InstructionPlace&) const = default;
};

/// What the user wants. `BreakpointStatus` is what became of it.
struct Breakpoint {
    BreakpointId id{};
    BreakpointKind kind = BreakpointKind::Line;
    std::string file;
    int line = 0;
    std::string function; ///< For `Console`, a description.
    bool enabled = true;
    ThreadFilter threads;
    std::string condition;
    std::optional<unsigned> launch; ///< Only in this launch of the kernel, counted from 1.
    unsigned firstHit = 1;          ///< Earlier hits are counted and passed.
    std::string expression;         ///< For `Write`.
    std::string anchor;             ///< The text of its line and of those round it, by which a front end follows edits.
    std::optional<InstructionPlace> instruction;
    std::string logMessage; ///< Printed in place of a stop, with the values of the expressions in braces.

    bool operator==(const Breakpoint&) const = default;
};

enum class BindState {
    Waiting, ///< For its module to load.
    Bound,
    Moved, ///< Bound, on another line than the one asked for.
    Failed,
    Blocked,    ///< Disabled by the rule for dynamic parallelism on a display GPU.
    NeverBound, ///< The program has ended without its binding or, in a kernel, being hit.
};

struct BreakpointStatus {
    BreakpointId id{};
    BindState state = BindState::Waiting;
    std::string file; ///< Where it bound, if it did.
    int line = 0;
    std::string reason;
    unsigned hits = 0;
    bool onGpu = false; ///< It is tested by a probe in the kernel, at full speed.

    bool operator==(const BreakpointStatus&) const = default;
};

/// True for the kinds that have a place in the code, and so take conditions.
inline bool hasPlace(BreakpointKind kind) {
    return kind == BreakpointKind::Line || kind == BreakpointKind::Function || kind == BreakpointKind::Instruction;
}

/// Whether it has ranges or a condition.
bool isConditional(const Breakpoint& breakpoint);

/// "big_grid.cu:22", "saxpy", "Every kernel launch", "Writes to out[0]".
std::string describePlace(const Breakpoint& breakpoint);

/// The thread ranges and the user's condition as one C condition, which may be empty.
Result<std::string> fullCondition(const Breakpoint& breakpoint);

/// Text and expressions by turns, beginning with text. `{{` and `}}` stand for braces.
Result<std::vector<std::string>> splitLogMessage(std::string_view message);

Status validate(const Breakpoint& breakpoint);

/// Reads "FILE:LINE" or "KERNEL", optionally followed by "if CONDITION". `parseFileAndLine` lists the other
/// ways to write a line.
Result<Breakpoint> parseBreakpoint(std::string_view spec);

} // namespace warpglass
