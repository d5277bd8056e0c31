#include "protocol/TargetMessages.h"

#include "protocol/CoreFields.h"

namespace warpglass::protocol {

WG_FIELDS(FolderEntry, name, isFolder, isExecutable);
WG_MESSAGE_FIELDS(Folder, path, entries, fileName);
WG_FIELDS(RunningProcess, id, name, user, commandLine, usesGpu);
WG_MESSAGE_FIELDS(ListFolder, path);
WG_MESSAGE_FIELDS(FileContent, data);
WG_MESSAGE_FIELDS(ReadFile, path);
WG_MESSAGE_FIELDS(Uploaded, path);
WG_MESSAGE_FIELDS(Upload, key, fileName, size, offset, data);
WG_MESSAGE_FIELDS(ProcessList, processes);
WG_MESSAGE_FIELDS(DescribeHost, machine);

WG_MESSAGE(ListProcesses);

} // namespace warpglass::protocol
