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

/// Returns "a.cu:12", or the function's name when the file is unknown.
std::string describe(const SourcePlace& place);

/// Returns the innermost place of a call chain that is in the user's own sources, or else the innermost of all.
SourcePlace usersPlaceIn(const std::vector<SourcePlace>& chain);

/// The size in bytes of a GPU instruction, for sm_70 and later.
constexpr std::uint64_t instructionSize = 16;

/// A GPU instruction, as cuda-gdb prints it.
struct Instruction {
    std::uint64_t address = 0;
    std::string text;
};

/// The evidence on a GPU fault. Its cause is in the finding.
struct Fault {
    struct Lane {
        ThreadIdx thread;
        std::string address; ///< Question marks stand for a 32-bit half whose register was overwritten.
        bool isBad = false;
        std::string remark; ///< Says where the address lies.
    };

    std::string exception;
    std::vector<SourcePlace> chain; ///< The faulting line, and then the calls that led there, inlined or not.
    std::string instruction;
    std::vector<Lane> lanes; ///< The warp's active lanes. It is empty when no address could be determined.

    SourcePlace place() const { return usersPlaceIn(chain); }
};

} // namespace warpglass
