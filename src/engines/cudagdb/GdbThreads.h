#pragma once

#include "engine/StopReader.h"
#include "model/Halt.h"

namespace warpglass::cudagdb {

class MiChannel;

/// cuda-gdb's selected thread and frame. Whatever reads in another one puts the selection back.
class GdbThreads final : public engine::Threads {
public:
    explicit GdbThreads(MiChannel& channel) : m_channel(channel) {}

    const Selection& selection() const override { return m_selection; }
    void adopt(Selection selection) { m_selection = std::move(selection); }
    /// Asks cuda-gdb, for when a console command may have changed it.
    Status requery();

    Status selectGpu(const GpuThread& thread) override;
    Status selectLane(WarpSlot slot, unsigned lane) override;
    Status selectHost(int thread) override;
    Status selectFrame(int level) override;

    Result<std::vector<Frame>> stack() override;
    Result<int> depth() override;
    Result<std::vector<HostThread>> hostThreads() override;

    static std::string switchCommand(WarpSlot slot, unsigned lane);
    std::vector<std::string> restoreCommands() const;

private:
    Status switchGpu(const std::string& command);

    MiChannel& m_channel;
    Selection m_selection;
};

} // namespace warpglass::cudagdb
