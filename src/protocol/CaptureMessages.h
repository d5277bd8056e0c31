#pragma once

#include "protocol/Messages.h"

/// A capture is sent as a `CaptureBegunEvent`, its pieces and a `CaptureEndedEvent`. A refused one sends only the last.
namespace warpglass::protocol {

struct CaptureBegunEvent : CaptureShape {
    static constexpr auto name = "warpglass/captureBegun";
};

/// The pieces of each column arrive in order. Their bytes follow the JSON as a raw attachment.
struct CapturePieceEvent {
    static constexpr auto name = "warpglass/capturePiece";
    std::optional<unsigned> column; ///< Absent for the bytes that tell which threads were reached.
    std::string attachment;
};

struct CaptureEndedEvent : CaptureEnding {
    static constexpr auto name = "warpglass/captureEnded";
};

/// Asks at a stop for the capture so far, although its launch may not have ended.
struct TakeCapture : Request<"warpglass/takeCapture"> {};

} // namespace warpglass::protocol
