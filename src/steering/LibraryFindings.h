#pragma once

#include "model/Finding.h"

namespace warpglass::steering {

/// `why` is one or more whole sentences.
inline Finding libraryNotLoadedFinding(const std::string& why) {
    return {
        FindingCode::LibraryNotLoaded, why,
        "The program can still be debugged. But cuda-gdb has to test its conditions, which is slow; watchpoints and "
        "captures cannot be used; and faults are explained without their launches and allocations."};
}

} // namespace warpglass::steering
