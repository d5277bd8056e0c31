#pragma once

#include "model/Coordinates.h"

#include <vector>

namespace warpglass {

struct SourcePlace {
    std::string function;
    std::string file; ///< Empty without line information.
    int line = 0;

    auto operator<=>(const SourcePlace&) const = default;
};

/// "a.cu:12", or the function where that is all that is known.
std::string describe(const SourcePlace& place);

/// Of a chain of calls that begins with the innermost: the first in the user's own sources, or else the first.
SourcePlace usersPlaceIn(const std::vector<SourcePlace>& chain);

/// In bytes, for sm_70 and later.
constexpr std::uint64_t instructionSize = 16;

/// One of the GPU's, as cuda-gdb prints it.
struct Instruction {
    std::uint64_t address = 0;
    std::string text;
};

/// The evidence on a GPU fault. Its cause is in the finding.
struct Fault {
    struct Lane {
        ThreadIdx thread;
        std::string address; ///< With question marks for a half that was overwritten.
        bool isBad = false;
        std::string remark; ///< Where the address lies.
    };

    std::string exception;
    std::vector<SourcePlace> chain; ///< The faulting line, and then the calls that led there, inlined or not.
    std::string instruction;
    std::vector<Lane> lanes; ///< The warp's active ones. Empty when no address could be had.

    SourcePlace place() const { return usersPlaceIn(chain); }
};

} // namespace warpglass
