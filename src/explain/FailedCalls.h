#pragma once

#include "model/Finding.h"
#include "model/Stop.h"

#include <set>
#include <tuple>

namespace warpglass::explain {

struct LaunchShape {
    Extent gridDim;
    Extent blockDim;
    std::uint64_t sharedBytes = 0; ///< Dynamic ones.
};

/// A call of the CUDA runtime or driver that has returned an error.
struct FailedCall {
    std::string call;
    int result = 0;
    std::string error; ///< Its name, or where that is unknown its text.
    std::vector<std::string> driverSaid;
    std::vector<Frame> callers; ///< The innermost first. They may begin inside CUDA.
    std::string kernel;         ///< The symbol, for a launch.
    std::optional<LaunchShape> shape;
    std::optional<unsigned> registers; ///< Of each of the kernel's threads.

    bool isLaunch() const;
    bool lacksRegisters() const { return result == 701; }
};

/// Reads "Cuda Runtime API error detected: cudaMalloc returned cudaErrorMemoryAllocation(CUresult=2): out of memory".
std::optional<FailedCall> parseFailedCall(std::string_view text);
/// The reason in a line of the driver's log, if it has one.
std::optional<std::string> driversReason(std::string_view line);
/// From the launch stub among the callers.
std::string kernelLaunchedBy(const std::vector<Frame>& callers);

/// Tells of each mistake once.
class FailedCalls {
public:
    /// False for a call that fails as part of its work, and for an earlier error that has come back.
    bool isMistake(const FailedCall& call) const;
    /// Nothing for those, or for a repeat.
    std::optional<Finding> take(const FailedCall& call);
    /// For a segmentation fault on the host. Nothing unless it is inside the driver, in a call of the program's own.
    std::optional<Finding> takeCrash(const std::vector<Frame>& stack);
    /// From now on, every call returns that fault.
    void noteFault() { m_knowsFault = true; }
    /// Whether the runtime made this call, and will fail itself.
    static bool isRuntimesOwn(const FailedCall& call);
    /// The reason, if a launch of a kernel with this readable name was rejected.
    std::optional<Finding> rejectionOf(std::string_view kernel) const;

private:
    std::set<std::tuple<std::string, int, std::string, std::uint64_t>> m_told;
    std::set<std::pair<std::string, int>> m_seen;
    std::vector<std::pair<std::string, Finding>> m_rejections;
    bool m_knowsFault = false;
};

} // namespace warpglass::explain
