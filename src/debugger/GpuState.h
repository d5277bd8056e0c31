#pragma once

#include "core/Hardware.h"
#include "core/Release.h"
#include "debugger/Types.h"

#include <map>

namespace warpglass::debugger {

class MiChannel;

struct Device {
    Release capability;
    std::string busId; ///< Without its domain.
};

/// The kernels and warps on the GPU. Each is asked for once a stop.
class GpuState {
public:
    explicit GpuState(MiChannel& channel) : m_channel(channel) {}

    void forget();

    Result<std::vector<Kernel>> kernels();
    Result<Kernel> kernel(KernelId id);
    /// The driver's number for a launch, which its threads have in `%gridid`.
    Result<std::uint64_t> gridOf(KernelId id);
    Result<bool> hasGrid(std::uint64_t grid);
    /// Those that the program can use, with the one that it is using first.
    Result<std::vector<Device>> devices();
    /// The living warps of a thread's block, in order.
    Result<std::vector<Warp>> warpsOfBlock(const GpuSeat& seat);
    Result<Warp> warpOf(const GpuSeat& seat);
    /// Every resident warp, by kernel, block and index. The pointer holds until `forget`.
    Result<const std::vector<Warp>*> allWarps();
    /// For each of these. Empty where cuda-gdb does not tell.
    Result<std::vector<Branches>> branchesOf(const std::vector<Warp>& warps);

    /// One for each thread that it was launched with, and without their places.
    Result<std::vector<LaneFacts>> lanesOf(const Warp& warp);

    /// The first lane on the GPU that stands at an exception. Call it only while a kernel is resident.
    Result<std::optional<FaultedLane>> faultedLane();
    Result<GridProgress> progressOf(const Kernel& kernel);

    /// With their contexts, and without those's modules.
    Result<Resources> resources();

private:
    Result<std::vector<Warp>> readWarps(const std::vector<WarpSlot>& sms);

    MiChannel& m_channel;
    std::optional<std::vector<Kernel>> m_kernels;
    std::map<KernelId, std::uint64_t> m_grids; ///< Of those kernels.
    std::optional<std::vector<Warp>> m_allWarps;
    std::vector<Warp> m_lastSm;
};

} // namespace warpglass::debugger
