#pragma once

#include "base/Text.h"

namespace warpglass::cudagdb {

/// Returns the path of cuda-gdb's copy of a cubin if the text of a raw MI line ends with one, and otherwise "".
inline std::string modulePathIn(std::string_view line) {
    const auto folder = line.find("/cuda-dbg/");
    const auto end = line.find("\\n", folder);
    if (end == std::string_view::npos)
        return {};
    const auto start = line.rfind(' ', folder) + 1;
    return std::string(trim(line.substr(start, end - start)));
}

} // namespace warpglass::cudagdb
