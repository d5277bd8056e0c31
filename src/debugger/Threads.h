#pragma once

#include "debugger/Types.h"

namespace warpglass::debugger {

class MiChannel;

/// cuda-gdb's selected thread and frame. Whatever reads in another one puts the selection back.
class Threads {
public:
    explicit Threads(MiChannel& channel) : m_channel(channel) {}

    const Selection& selection() const { return m_selection; }
    void adopt(Selection selection) { m_selection = std::move(selection); }
    /// Asks cuda-gdb, for when a console command may have changed it.
    Status requery();

    Status selectGpu(const GpuThread& thread);
    Status selectLane(WarpSlot slot, unsigned lane);
    Status selectHost(int thread);
    Status selectFrame(int level);

    /// The innermost frames of the selected thread, up to a limit that only runaway recursion reaches.
    Result<std::vector<Frame>> stack();
    /// The number of frames from the selected one to the outermost, both included.
    Result<int> depth();
    Result<std::vector<HostThread>> hostThreads();

    static std::string switchCommand(WarpSlot slot, unsigned lane);
    std::vector<std::string> restoreCommands() const;

private:
    Status switchGpu(const std::string& command);

    MiChannel& m_channel;
    Selection m_selection;
};

} // namespace warpglass::debugger
