#pragma once

#include "protocol/Messages.h"

/// A launch with a capture gets one `CaptureBegunEvent`, its pieces and a `CaptureEndedEvent`; or only the last.
namespace warpglass::protocol {

struct CaptureBegunEvent : CaptureShape {
    static constexpr auto name = "warpglass/captureBegun";
};

/// Each part comes in order. The bytes follow the JSON as they are.
struct CapturePieceEvent {
    static constexpr auto name = "warpglass/capturePiece";
    std::optional<unsigned> column; ///< Absent for the bytes that tell which threads were reached.
    std::string attachment;
};

struct CaptureEndedEvent : CaptureEnding {
    static constexpr auto name = "warpglass/captureEnded";
};

/// At a stop: sends the capture as it is, though its launch may not have ended.
struct TakeCapture : Request<Empty> {
    static constexpr auto name = "warpglass/takeCapture";
};

} // namespace warpglass::protocol
