#pragma once

#include "model/Coordinates.h"

#include <vector>

namespace warpglass {

/// What runs the program. With `None` it runs by itself.
enum class Tool { Debugger, Trace, Memcheck, Racecheck, Initcheck, Synccheck, None };

/// "memcheck" and so on.
std::string_view nameOf(Tool tool);
std::optional<Tool> sanitizerNamed(std::string_view name);

/// One entry of a run's timeline.
struct Activity {
    enum class Kind { Kernel, Copy, Set, FailedCall };

    Kind kind = Kind::Kernel;
    std::string name;        ///< A kernel's, a copy's direction, or the call and its error.
    std::uint64_t start = 0; ///< In nanoseconds. Both are 0 under the debugger, and for work that a fault has cut off.
    std::uint64_t end = 0;
    std::uint64_t order = 0; ///< Of the calls that began them.
    unsigned device = 0;
    unsigned stream = 0; ///< CUPTI's number for it; 0 for none.
    Extent gridDim;
    Extent blockDim;
    std::uint64_t bytes = 0; ///< Of a kernel, its shared memory.
    unsigned registers = 0;

    bool isTimed() const { return start > 0 && end >= start; }
    std::uint64_t duration() const { return isTimed() ? end - start : 0; }
    bool hasShape() const { return kind == Kind::Kernel || (kind == Kind::FailedCall && volume(blockDim) > 0); }
};

/// The first start; 0 when none is timed.
std::uint64_t originOf(const std::vector<Activity>& activities);
/// "Stream 7", or "Host" for a call on no stream.
std::string describeStream(const Activity& activity);
/// "saxpy <<<(2,1,1), (256,1,1)>>>", "Host to device, 4096 bytes".
std::string describe(const Activity& activity);
/// "850 ns", "12.3 µs", "1.50 s".
std::string describeDuration(double nanoseconds);

} // namespace warpglass
