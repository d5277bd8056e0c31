#pragma once

#include "base/Release.h"
#include "engine/StopReader.h"
#include "model/Halt.h"
#include "model/Hardware.h"

#include <map>

namespace warpglass::cudagdb {

class MiChannel;

/// The kernels and warps on the GPU. Each is asked for once a stop.
class GdbGpuState final : public engine::GpuState {
public:
    explicit GdbGpuState(MiChannel& channel) : m_channel(channel) {}

    void forget();

    Result<std::vector<Kernel>> kernels() override;
    Result<Kernel> kernel(KernelId id) override;
    Result<std::uint64_t> gridOf(KernelId id) override;
    Result<bool> hasGrid(std::uint64_t grid) override;
    Result<std::vector<engine::Device>> devices() override;
    Result<std::vector<Warp>> warpsOfBlock(const LaneFocus& gpuFocus) override;
    Result<Warp> warpOf(const LaneFocus& gpuFocus) override;
    Result<const std::vector<Warp>*> allWarps() override;
    Result<std::vector<Branches>> branchesOf(const std::vector<Warp>& warps) override;

    Result<std::vector<LaneFacts>> lanesOf(const Warp& warp) override;

    /// The first lane on the GPU that stands at an exception. Call it only while a kernel is resident.
    Result<std::optional<FaultedLane>> faultedLane();
    Result<GridProgress> progressOf(const Kernel& kernel) override;

    Result<Resources> resources() override;

private:
    Result<std::vector<Warp>> readWarps(const std::vector<WarpSlot>& sms);

    MiChannel& m_channel;
    std::optional<std::vector<Kernel>> m_kernels;
    std::map<KernelId, std::uint64_t> m_grids; ///< Of those kernels.
    std::optional<std::vector<Warp>> m_allWarps;
    std::vector<Warp> m_lastSm;
};

} // namespace warpglass::cudagdb
