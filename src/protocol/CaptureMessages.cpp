#include "protocol/CaptureMessages.h"

#include "protocol/CoreFields.h"

namespace warpglass::protocol {

WG_NAMES(NumberType::Kind, {Bool, "bool"}, {Signed, "signed"}, {Unsigned, "unsigned"}, {Float, "float"});
WG_FIELDS(NumberType, kind, size);
WG_FIELDS(CaptureBegunEvent, line, gridDim, blockDim, firstBlock, blocks, types, isComplete);
WG_FIELDS(CapturePieceEvent, column);
WG_FIELDS(CaptureEndedEvent, refusal, room);

WG_MESSAGE(CaptureBegunEvent);
WG_MESSAGE(CapturePieceEvent);
WG_MESSAGE(CaptureEndedEvent);
WG_MESSAGE(TakeCapture);

} // namespace warpglass::protocol
