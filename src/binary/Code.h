#pragma once

#include "binary/Elf.h"

namespace warpglass::binary {

/// The functions of a program or a cubin, each with the source lines that it has code for.
struct Code {
    struct Line {
        std::size_t file = 0; ///< An index into `files`.
        int number = 0;
    };

    struct Function {
        std::string symbol;
        bool isKernel = false;
        std::vector<Line> lines; ///< In the order of their addresses. The first is the function's heading.
    };

    std::vector<std::string> files;
    std::vector<Function> functions;
};

Code readCode(const Elf& elf);

} // namespace warpglass::binary
