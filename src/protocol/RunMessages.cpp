#include "protocol/RunMessages.h"

#include "protocol/CoreFields.h"

namespace warpglass::protocol {

WG_NAMES(Activity::Kind, {Kernel, "kernel"}, {Copy, "copy"}, {Set, "set"}, {FailedCall, "failedCall"});
WG_FIELDS(Activity, kind, name, start, end, order, device, stream, gridDim, blockDim, bytes, registers);
WG_FIELDS(BuiltSource, file, size, time, linesWithoutCode, sharedLines);
WG_MESSAGE_FIELDS(BuildReply, succeeded, output);
WG_MESSAGE_FIELDS(Build, command, cwd);
WG_MESSAGE_FIELDS(SourcesBuiltEvent, sources, missing);
WG_MESSAGE_FIELDS(SourceCopy, file, text);
WG_MESSAGE_FIELDS(ActivitiesEvent, activities);

} // namespace warpglass::protocol
