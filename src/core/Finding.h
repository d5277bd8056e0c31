#pragma once

#include <string>

namespace warpglass {

enum class FindingCode {
    DebuggingUnavailable,
    BreakpointMoved,
    KernelNeverLaunched,
    LineNotReached,
    DeviceAssert,
    DeviceFault,
    ApiError,
};

/// Something the user should know, with the evidence and what to do about it.
struct Finding {
    FindingCode code = FindingCode::DebuggingUnavailable;
    std::string message;
    std::string remedy;
    std::string file;
    int line = 0;      ///< The line asked for; 0 for none.
    int boundLine = 0; ///< The line that a moved breakpoint bound to.

    bool operator==(const Finding&) const = default;
};

} // namespace warpglass
