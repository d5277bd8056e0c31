#pragma once

#include "base/Progress.h"
#include "binary/FileKinds.h"
#include "binary/Program.h"
#include "model/Launch.h"
#include "platform/Files.h"

/// Checks the user's program or dump before an engine opens it, so that an error message can name the cause.
namespace warpglass::engine {

struct CheckedLaunch {
    Launch launch; ///< Its program and working folder are absolute paths.
    binary::ProgramFacts facts;
};

Result<CheckedLaunch> checkLaunch(Launch launch);

/// Reads a program's file. It also accepts Windows programs and 32-bit programs, which cannot be launched.
Result<binary::Program> readProgram(const Launch& launch, binary::Detail detail);

/// Returns the path of a complete, uncompressed GPU dump. That is the file itself, or a copy in `scratch` if the dump
/// had to be unpacked or repaired.
Result<platform::Path> prepareDump(const std::string& path, const platform::Path& scratch, Supervisor& supervisor);

} // namespace warpglass::engine
