#pragma once

#include "expr/Checker.h"
#include "model/Values.h"
#include "playback/Playback.h"

namespace warpglass::playback {

/// Follows a value back through the instructions that made it, newest first. Where one has several inputs, it follows
/// the oldest NaN, or else the input that was passed on unchanged, or else the one that was worked out last. Constants
/// and the launch's arguments come last.
ValueOrigin originOf(const Playback& playback, const FramePoint& frame, const std::string& expression);
ValueOrigin originOf(const Playback& playback, const OriginInput& input);

/// Finds the instruction that gave a variable, a member or an element the value that it has in a frame.
std::optional<RecordedMemory::Touch> lastWriterOf(const Playback& playback, const FramePoint& frame,
                                                  const expr::Checked& checked);

} // namespace warpglass::playback
