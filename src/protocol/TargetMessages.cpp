#include "protocol/TargetMessages.h"

#include "protocol/CoreFields.h"

namespace warpglass::protocol {

WG_FIELDS(FolderEntry, name, isFolder, isExecutable);
WG_FIELDS(Folder, path, entries, fileName);
WG_FIELDS(RunningProcess, id, name, user, commandLine, usesGpu);
WG_FIELDS(ListFolder, path);
WG_FIELDS(FileContent, data);
WG_FIELDS(ReadFile, path);
WG_FIELDS(Uploaded, path);
WG_FIELDS(Upload, key, fileName, size, offset, data);
WG_FIELDS(ProcessList, processes);
WG_FIELDS(DescribeHost, machine);

WG_MESSAGE(ListFolder);
WG_MESSAGE(Folder);
WG_MESSAGE(ReadFile);
WG_MESSAGE(FileContent);
WG_MESSAGE(Upload);
WG_MESSAGE(Uploaded);
WG_MESSAGE(ListProcesses);
WG_MESSAGE(ProcessList);
WG_MESSAGE(DescribeHost);

} // namespace warpglass::protocol
