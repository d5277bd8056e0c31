#pragma once

#include "probes/Assembly.h"
#include "probes/ProbeData.h"

#include <functional>

namespace warpglass::probes {

/// The label at the end of each probe.
constexpr std::string_view probeEnd = "$wg_end";

/// Adds to a hit's record, whose address is in the register that it is given.
using HitDetails = std::function<void(const std::string& record)>;

/// Ends a probe. If the predicate `matches` holds in any of a warp's active lanes, the first of those writes a `Hit`
/// and all of the active lanes stop together.
void emitStop(Assembly& code, ProbeId probe, const std::string& matches, const HitDetails& details = {});

/// Goes at the top of a probe that ends with `emitStopOrWait`, which takes what it gives.
std::string emitRetryPoint(Assembly& code);
/// The GPU runs on for milliseconds after a `brkpt`, in which a grid can finish. So a warp that does not match waits
/// here while another is stopping, and is tested again afterwards. Where `isNear` holds it also waits for a moment in
/// case one is about to, which keeps the rest of that warp's block at the line.
void emitStopOrWait(Assembly& code, ProbeId probe, const std::string& matches, const std::string& isNear,
                    const std::string& halts);

/// Every rebuilt module has this one, by which it can be told from the program's own.
std::string signalsVariable();
/// That, and the ring of hits.
std::string hitVariables();

/// The special registers of the axes, such as "%tid.x", in new registers.
std::array<std::string, 3> readAxes(Assembly& code, std::string_view special);
/// In a register of 64 bits: the position in an extent, with x fastest.
std::string flattened(Assembly& code, std::string_view index, std::string_view extent);

} // namespace warpglass::probes
