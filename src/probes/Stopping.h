#pragma once

#include "probes/Assembly.h"
#include "probes/ProbeData.h"

#include <functional>

namespace warpglass::probes {

/// The label at the end of each probe.
constexpr std::string_view probeEnd = "$wg_end";

/// Emits code that fills in more of a `Hit`. `record` is the register that holds the hit's address.
using HitDetails = std::function<void(const std::string& record)>;

/// Ends a probe. If the predicate `matches` holds in any of a warp's active lanes, the first of those writes a `Hit`
/// and all of the active lanes stop together.
void emitStop(Assembly& code, ProbeId probe, const std::string& matches, const HitDetails& details = {});

/// Emits the label to which `emitStopOrWait` jumps back. Returns the register to pass to it as `halts`.
std::string emitRetryPoint(Assembly& code);
/// Ends a probe as `emitStop` does. The GPU runs on for milliseconds after a `brkpt`, in which a grid can finish, so a
/// warp that does not match waits while another is stopping, and is then tested again. Where `isNear` is true it also
/// waits briefly in case another is about to stop, which keeps the rest of that warp's block at the line.
void emitStopOrWait(Assembly& code, ProbeId probe, const std::string& matches, const std::string& isNear,
                    const std::string& halts);

/// Declares an array of bytes in global memory. It is weak, so that the files of an -rdc program share one copy.
std::string globalVariable(std::string_view symbol, std::uint64_t size, unsigned alignment = 8,
                           std::string_view initializer = {});

/// Copies the three axes of a special register, such as "%tid", into new registers.
std::array<std::string, 3> readAxes(Assembly& code, std::string_view special);
/// Stores the three axes of a special register as consecutive words, in the threads in which `guard` holds.
void storeAxes(Assembly& code, std::string_view special, std::string_view base, std::uint64_t offset,
               std::string_view guard = {});
/// Returns a 64-bit register with the linear position of an index in an extent, with x fastest.
std::string flattened(Assembly& code, std::string_view index, std::string_view extent);

} // namespace warpglass::probes
