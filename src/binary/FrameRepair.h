#pragma once

#include <cstdint>
#include <string>
#include <vector>

/// nvlink, which links what was built with -rdc, can write a `.debug_frame` whose entries point beside their common
/// parts. cuda-gdb then drops the section without a word, and reads all that is on a thread's stack at a wrong address.
namespace warpglass::binary {

struct Patch {
    std::uint64_t offset = 0; ///< In the file.
    std::string bytes;
};

std::string patched(std::string bytes, const std::vector<Patch>& patches);

/// Each gives what mends that fault in a kind of file, and nothing for a file that is free of it.
std::vector<Patch> cubinRepairs(std::string_view cubin);
std::vector<Patch> dumpRepairs(std::string_view dump);
/// For an executable or a library. An image that no longer fits its place once it is packed again is left out.
std::vector<Patch> programRepairs(std::string_view program);

} // namespace warpglass::binary
