#pragma once

#include "base/Progress.h"
#include "binary/FileKinds.h"
#include "binary/Program.h"
#include "model/Launch.h"
#include "platform/Files.h"

/// Checks what the user named before cuda-gdb sees it, so that the message can name the cause.
namespace warpglass::engine {

struct CheckedLaunch {
    Launch launch; ///< With absolute paths.
    binary::ProgramFacts facts;
};

Result<CheckedLaunch> checkLaunch(Launch launch);

/// Takes programs that cannot be launched, too: those for Windows, and for 32 bits.
Result<binary::Program> readProgram(const Launch& launch, binary::Detail detail);

/// Gives the path of a whole, uncompressed GPU dump: the file itself, or a copy in `scratch`, unpacked and mended.
Result<platform::Path> prepareDump(const std::string& path, const platform::Path& scratch, Supervisor& supervisor);

} // namespace warpglass::engine
