#pragma once

#include "model/Finding.h"
#include "model/Stop.h"

#include <set>
#include <tuple>

namespace warpglass::explain {

struct LaunchShape {
    Extent gridDim;
    Extent blockDim;
    std::uint64_t sharedBytes = 0; ///< The size of the dynamic shared memory.
};

/// A call of the CUDA runtime or driver that has returned an error.
struct FailedCall {
    std::string call;
    int result = 0;
    std::string error; ///< The error's name, or its description when the name is unknown.
    std::vector<std::string> driverSaid;
    std::vector<Frame> callers; ///< The innermost frame is first, and may be inside CUDA.
    std::string kernel;         ///< For a launch, the kernel's symbol.
    std::optional<LaunchShape> shape;
    std::optional<unsigned> registers; ///< The kernel's registers per thread.

    bool isLaunch() const;
    bool lacksRegisters() const { return result == 701; }
};

/// Reads "Cuda Runtime API error detected: cudaMalloc returned cudaErrorMemoryAllocation(CUresult=2): out of memory".
std::optional<FailedCall> parseFailedCall(std::string_view text);
/// Returns the reason that a line of the driver's log gives for an error, if it gives one.
std::optional<std::string> driversReason(std::string_view line);
/// Returns the symbol of the kernel whose launch stub is among the callers, or an empty string.
std::string kernelLaunchedBy(const std::vector<Frame>& callers);

/// Turns failed calls into findings, and reports each mistake only once.
class FailedCalls {
public:
    /// Returns false for a failure that is part of normal use, and for an earlier error that is returned again.
    bool isMistake(const FailedCall& call) const;
    /// Records a failed call. Returns a finding if the call is a mistake that has not been reported yet.
    std::optional<Finding> take(const FailedCall& call);
    /// Explains a segmentation fault on the host, if it is inside the driver during a call that the program made.
    std::optional<Finding> takeCrash(const std::vector<Frame>& stack);
    /// Records that a GPU fault has been reported, so that the later calls that return it are not.
    void noteFault() { m_knowsFault = true; }
    /// Whether the runtime made this driver call, in which case the runtime's own call will fail too.
    static bool isRuntimeInternal(const FailedCall& call);
    /// Returns the finding for a rejected launch of the kernel with this readable name, if there was one.
    std::optional<Finding> rejectionOf(std::string_view kernel) const;

private:
    std::set<std::tuple<std::string, int, std::string, std::uint64_t>> m_reported;
    std::set<std::pair<std::string, int>> m_seen;
    std::vector<std::pair<std::string, Finding>> m_rejections;
    bool m_knowsFault = false;
};

} // namespace warpglass::explain
