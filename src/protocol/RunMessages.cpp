#include "protocol/RunMessages.h"

#include "protocol/CoreFields.h"

namespace warpglass::protocol {

WG_NAMES(Activity::Kind, {Kernel, "kernel"}, {Copy, "copy"}, {Set, "set"}, {FailedCall, "failedCall"});
WG_FIELDS(Activity, kind, name, start, end, order, device, stream, gridDim, blockDim, bytes, registers);
WG_FIELDS(BuiltSource, file, size, time, linesWithoutCode, sharedLines);
WG_FIELDS(BuildReply, succeeded, output);
WG_FIELDS(Build, command, cwd);
WG_FIELDS(SourcesBuiltEvent, sources, missing);
WG_FIELDS(SourceCopy, file, text);
WG_FIELDS(ActivitiesEvent, activities);

WG_MESSAGE(BuildReply);
WG_MESSAGE(Build);
WG_MESSAGE(SourcesBuiltEvent);
WG_MESSAGE(SourceCopy);
WG_MESSAGE(ActivitiesEvent);

} // namespace warpglass::protocol
