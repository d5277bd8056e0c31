#pragma once

#include "model/Bug.h"
#include "model/Coordinates.h"

#include <vector>

/// What is asked of a run that records, and of a recording.
namespace warpglass {

/// Says what to record. By default that is the first block that the breakpoints allow, in each launch until one has a
/// hit.
struct RecordRequest {
    static constexpr unsigned mostMegabytes = 2048;

    std::optional<BlockIdx> block;
    std::uint64_t launch = 0; ///< If set, recording begins at this launch, counted among all of the program's from 1.
    std::uint64_t grid = 0;   ///< If set, the driver's number for one of that launch's grids, such as a child.
    unsigned megabytes = 64;  ///< The room for the log.
    unsigned pauseAfter = 0;  ///< If set, that launch is paused once it has run for this many milliseconds.
    std::optional<BadOperation> operation; ///< If set, the run stops at this, in that launch, and at no breakpoint.
    bool followsChecks = false;   ///< A run that looks for a bug has asked for this one, which is set up like it.
    bool keepsMemoryPool = false; ///< A run that looks for a bug, or records one, leaves Python's memory pools on.
    std::string process; ///< If set, the process that has this name among `link::ProcessNames` is the one to record.

    bool operator==(const RecordRequest&) const = default;
};

/// A point in a recording. A greater number is later in the log.
enum class Moment : std::uint64_t {};

struct RecordedSource {
    std::string file;
    std::string text;
};

struct HistoryRequest {
    std::string expression; ///< If it is empty, the rows are what the line loaded, computed and stored.
    std::string file;
    int line = 0; ///< If set, there is a row for each pass of this line, and otherwise one for each new value.

    bool operator==(const HistoryRequest&) const = default;
};

/// One of the values that a calculation has used.
struct OriginInput {
    Moment moment{}; ///< This is when the value was made.
    ThreadIdx thread;
    std::string value;
    bool isFollowed = false; ///< The next link is about this input.

    bool operator==(const OriginInput&) const = default;
};

/// One step of the chain that made a value.
struct OriginLink {
    Moment moment{};
    std::string file;
    int line = 0;
    BlockIdx block;
    ThreadIdx thread;
    std::string value;
    std::string how;          ///< A phrase such as "loaded from shared memory".
    bool isUncertain = false; ///< No barrier lies between this store and the load in another warp that it is linked to.
    std::vector<OriginInput> inputs; ///< It is empty unless there are several to choose from.
};

inline std::string describeHow(const OriginLink& link) {
    return link.isUncertain ? link.how + "; uncertain, as no barrier orders it before the other warp's load" : link.how;
}

/// Where the focused warp is in its whole run, which is counted in steps from 0.
struct WarpProgress {
    std::uint64_t step = 0;
    std::uint64_t steps = 0;
    std::vector<std::uint64_t> barriers;
    std::vector<std::uint64_t> breakpoints;
};

/// How often the warps of the block ran a line, and the sum of the lanes that took part.
struct LineCount {
    std::string file;
    int line = 0;
    std::uint64_t passes = 0;
    std::uint64_t lanes = 0;
};

} // namespace warpglass
