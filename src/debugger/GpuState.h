#pragma once

#include "debugger/Types.h"

namespace warpglass::debugger {

class MiChannel;

/// The kernels and warps on the GPU. Each is asked for once a stop.
class GpuState {
public:
    explicit GpuState(MiChannel& channel) : m_channel(channel) {}

    void forget();

    Result<std::vector<Kernel>> kernels();
    Result<Kernel> kernel(KernelId id);
    /// The living warps of a thread's block, in order.
    Result<std::vector<Warp>> warpsOfBlock(const GpuSeat& seat);
    Result<Warp> warpOf(const GpuSeat& seat);
    /// Every resident warp, by kernel, block and index. The pointer holds until `forget`.
    Result<const std::vector<Warp>*> allWarps();

private:
    Result<std::vector<Warp>> readWarps(const std::vector<WarpSlot>& sms);

    MiChannel& m_channel;
    std::optional<std::vector<Kernel>> m_kernels;
    std::optional<std::vector<Warp>> m_allWarps;
    std::vector<Warp> m_lastSm;
};

} // namespace warpglass::debugger
