#pragma once

#include "engines/cudagdb/GdbReader.h"
#include "model/Halt.h"

namespace warpglass::cudagdb {

/// Finds the GPU faults that cuda-gdb does not report.
///
/// Before 13.2, cuda-gdb reports only the host's halt when a fault comes at the same moment. On resuming, it then kills
/// the program or clears the fault. The faulting lane can still be found at that halt. If cuda-gdb does not list the
/// kernel yet, the fault shows at the driver's next SIGURG, which cuda-gdb would pass over.
class HiddenFaults {
public:
    HiddenFaults(MiChannel& channel, GdbReader& reader, const Inferior& inferior)
        : m_channel(channel), m_reader(reader), m_inferior(inferior) {}

    /// Returns the GPU fault that a halt hides, if any, and selects its lane. See `engine::Debuggee::examine`.
    Result<std::optional<Halt>> findAt(const Halt& halt, bool hasUnfinishedLaunch);
    /// Makes the program halt at the driver's next SIGURG, if a kernel may have been unlisted at the last halt.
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
