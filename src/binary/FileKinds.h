#pragma once

#include "binary/FatBinary.h"

#include <set>

/// Tells whether a file is what the user took it for. Errors are worded to follow the file's name.
namespace warpglass::binary {

struct ProgramFacts {
    bool hasDeviceCode = false;
    std::set<Architecture> architectures; ///< Of all its modules together.
    bool linksDeviceCode = false;         ///< Built with -rdc, without which no kernel can launch another.
};

/// A program that cuda-gdb can debug.
Result<ProgramFacts> checkProgram(std::string_view bytes);

/// cuda-gdb 12.9 to 13.2 die of an assertion on a dump that is cut short, so none may reach them unchecked.
Status checkDump(std::string_view bytes);

/// From the start of a file that is still being unpacked.
Result<std::uint64_t> leastSizeOfDump(std::string_view start);

} // namespace warpglass::binary
