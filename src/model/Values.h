#pragma once

#include "base/Result.h"
#include "base/Text.h"
#include "model/Hardware.h"
#include "model/MachineCode.h"
#include "model/Replay.h"
#include "model/Stop.h"

#include <vector>

namespace warpglass {

enum class ValueState { Read, OptimizedOut, Unreadable };

/// The result of reading an expression. If it could not be read, the text gives the reason.
struct Value {
    ValueState state = ValueState::Unreadable;
    std::string text;

    bool operator==(const Value&) const = default;
    bool wasRead() const { return state == ValueState::Read; }
    /// Returns the text, with a reason in angle brackets so that it cannot be mistaken for a value in plain output.
    std::string markedText() const { return wasRead() ? text : '<' + text + '>'; }
};

/// Parses the value of an integer or a pointer, in any output radix that the user may have set.
inline std::optional<std::uint64_t> numberIn(const Value& value) {
    return value.text.starts_with("0x") ? parseHex(value.text)
                                        : parseNumber<std::uint64_t>(value.text, value.text.starts_with('0') ? 8 : 10);
}

enum class VariableShape { Scalar, Pointer, Struct, Array };

struct Variable {
    std::string name;
    std::string expression; ///< The expression that reads, expands or assigns the variable; empty if none can.
    std::string type;
    std::string space; ///< "register", "shared", "local" and so on; empty on the host.
    Value value;
    VariableShape shape = VariableShape::Scalar;
    std::uint64_t children = 0; ///< An array's length. For other shapes, it only says whether there are children.
    bool isArgument = false;
    TextRange culprit; ///< For a watch that is not understood, the part of its text that is wrong.
};

/// The members of a struct, the target of a pointer, or `count` elements of an array from `start`.
struct PageRequest {
    std::string expression;
    std::uint64_t start = 0;
    std::uint64_t count = 0;

    bool operator==(const PageRequest&) const = default;
};

struct Page {
    PageRequest request;
    std::vector<Variable> variables;
};

/// One launch of a kernel, with its arguments.
struct Grid {
    Kernel kernel;
    std::vector<Variable> arguments;
    std::string unread; ///< Why the arguments could not be read.
    GridProgress progress;
};

/// The threads of a kernel that are on one line.
struct ThreadGroup {
    KernelId kernel{};
    std::string kernelName;
    SourcePlace place; ///< Empty for inactive lanes whose place was not read.
    bool isAtBarrier = false;
    std::uint64_t threads = 0;
    std::uint64_t blocks = 0;
    BlockIdx block; ///< This and `thread` are the coordinates of the group's first thread.
    ThreadIdx thread;
};

inline std::string describePlace(const ThreadGroup& group) {
    const auto where = describe(group.place);
    return where.empty()       ? "inactive, at places that were not read"
           : group.isAtBarrier ? "at the barrier at " + where
                               : where;
}

/// A table of a warp's passes by its lanes, over all of a recording.
struct History {
    static constexpr std::size_t mostRows = 10'000;

    struct Row {
        Moment moment{};
        std::string file;
        int line = 0;
        std::string label;        ///< Says what an instruction did, in a history that has no expression.
        std::vector<Value> lanes; ///< A lane that took no part has an empty text.
    };

    std::vector<Row> rows;
    unsigned lane = 0; ///< The lane of the focused thread.
    bool isCut = false;
    std::string problem; ///< Why there are no rows.
};

/// The chain of steps that made a value, newest first.
struct ValueOrigin {
    static constexpr std::size_t mostLinks = 500;

    std::vector<OriginLink> links;
    bool isCut = false;
    std::string problem; ///< Why there are no links.
};

enum class LaneScope { Thread, Warp, Block };

/// Everything that the visible panels want at a stop, so that one round trip serves them all.
struct SnapshotRequest {
    bool stack = false;
    bool kernels = false;
    bool locals = false;
    std::vector<std::string> watches;
    std::vector<PageRequest> pages;
    bool grids = false;
    bool groups = false;
    bool warps = false;
    bool lanes = false; ///< Asks for the lanes of the focused warp.
    bool resources = false;
    std::optional<CodeRequest> code;
    std::optional<LaneScope> registers;  ///< `LaneScope::Block` is treated as `LaneScope::Warp` here.
    bool hexadecimal = false;            ///< Writes the whole numbers in variables in hexadecimal.
    std::optional<std::string> complete; ///< Asks what could replace the name at the end of this expression.
    /// Only an engine that can step back answers these five.
    std::optional<HistoryRequest> history;
    std::optional<std::string> origin;
    std::optional<OriginInput> originOfInput; ///< Asks for the origin of an input that an earlier origin has listed.
    bool progress = false;
    bool lineCounts = false;
    bool hostPlaces = false; ///< Asks for the host's threads, each with its place.
    bool operator==(const SnapshotRequest&) const = default;
};

struct Snapshot {
    std::vector<Frame> stack;
    std::vector<SourcePlace> launchedFrom; ///< The host's calls that launched the focused kernel, the innermost first.
    std::vector<HostThread> hostThreads;
    std::vector<Kernel> kernels;
    std::vector<Variable> locals;
    std::vector<Variable> watches;
    std::vector<Page> pages;
    std::vector<Grid> grids; ///< In the order of their ids.
    std::vector<ThreadGroup> groups;
    std::optional<WarpMap> warps;
    std::vector<LaneFacts> lanes;
    std::optional<Resources> resources;
    std::optional<Disassembly> code;
    std::vector<Register> registers;
    std::vector<std::string> completions;
    std::optional<History> history;
    std::optional<ValueOrigin> origin;
    std::optional<WarpProgress> progress;
    std::vector<LineCount> lineCounts;
};

struct LanesRequest {
    std::vector<std::string> expressions;
    LaneScope scope = LaneScope::Warp;
    bool whole = false;       ///< Gives long arrays and strings in full.
    bool plainLocals = false; ///< Reads the first few locals that differ between lanes, not `expressions`.
    bool hexadecimal = false;
    bool operator==(const LanesRequest&) const = default;
};

struct LaneRow {
    ThreadIdx thread;
    unsigned position = 0; ///< The thread's flattened index in its block, with x running fastest.
    LaneState state = LaneState::Exited;
    std::string file;
    int line = 0;
    std::vector<Value> values; ///< One for each expression.
};

} // namespace warpglass
