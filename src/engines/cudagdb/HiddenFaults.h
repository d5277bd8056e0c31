#pragma once

#include "engines/cudagdb/GdbReader.h"
#include "model/Halt.h"

namespace warpglass::cudagdb {

/// Finds the GPU faults that cuda-gdb does not report.
///
/// Before 13.2, it reports only the host's halt when a fault comes at the same moment. On resuming, it then kills the
/// program or clears the fault. The faulting lane can still be found at that halt. If cuda-gdb does not list the kernel
/// yet, the fault shows at the driver's next signal, which cuda-gdb would pass over.
class HiddenFaults {
public:
    HiddenFaults(MiChannel& channel, GdbReader& reader, const Inferior& inferior)
        : m_channel(channel), m_reader(reader), m_inferior(inferior) {}

    /// As `engine::Debuggee::examine`.
    Result<std::optional<Halt>> behind(const Halt& halt, bool hasUnfinishedLaunch);
    /// Has the program halt at the driver's next signal, if the last halt may have hidden a kernel.
    Status prepareResume();

private:
    enum class Watch { Off, Wanted, On };

    Status endWatch(const Halt& halt);

    MiChannel& m_channel;
    GdbReader& m_reader;
    const Inferior& m_inferior;
    Watch m_watch = Watch::Off;
};

} // namespace warpglass::cudagdb
