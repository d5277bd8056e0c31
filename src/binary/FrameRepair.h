#pragma once

#include <cstdint>
#include <string>
#include <vector>

/// nvlink, which links code built with -rdc, can write a `.debug_frame` whose entries have wrong pointers to their
/// CIEs. cuda-gdb then silently drops the section, and reads everything on a thread's stack from a wrong address.
namespace warpglass::binary {

struct Patch {
    std::uint64_t offset = 0; ///< The offset in the file.
    std::string bytes;
};

std::string patched(std::string bytes, const std::vector<Patch>& patches);

/// Each of these returns the patches that repair one kind of file. A sound file needs none.
std::vector<Patch> cubinRepairs(std::string_view cubin);
std::vector<Patch> dumpRepairs(std::string_view dump);
/// Repairs an executable or a library. It skips an image that no longer fits its space once it is compressed again.
std::vector<Patch> programRepairs(std::string_view program);

} // namespace warpglass::binary
