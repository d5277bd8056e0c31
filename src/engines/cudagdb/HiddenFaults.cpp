#include "engines/cudagdb/HiddenFaults.h"

#include "base/Text.h"
#include "engines/cudagdb/MiChannel.h"

namespace warpglass::cudagdb {

Status HiddenFaults::prepareResume() {
    if (m_watch != Watch::Wanted)
        return Done{};
    m_watch = Watch::On;
    WG_CHECK(m_channel.run(consoleCommand("handle SIGURG stop print")));
    return Done{};
}

Status HiddenFaults::endWatch(const Halt& halt) {
    if (std::exchange(m_watch, Watch::Off) != Watch::On)
        return Done{};
    WG_CHECK(m_channel.run(consoleCommand("handle SIGURG nostop noprint")));
    if (halt.cause != Halt::Cause::Internal)
        return Done{};
    // cuda-gdb may not count a signal that it has stopped at, and would wait for it for ever, so another is sent.
    WG_TRY(reply, m_channel.run(concat("-thread-info ", halt.selection.hostThread)));
    for (const auto& thread : reply.results["threads"].items) {
        if (const auto id = parseNumber<int>(between(thread["target-id"].text, "LWP ", ")").value_or("")))
            platform::sendUrgentSignal(m_inferior.id(), *id);
    }
    return Done{};
}

Result<std::optional<Halt>> HiddenFaults::findAt(const Halt& halt, bool hasUnfinishedLaunch) {
    using enum Halt::Cause;
    const std::optional<Halt> none;
    WG_CHECK(endWatch(halt));
    if (halt.selection.gpu ||
        (halt.cause != Breakpoint && halt.cause != ApiError && halt.cause != Arrived && halt.cause != Internal))
        return none;
    WG_TRY(kernels, m_reader.gpu().kernels());
    if (!anyResident(kernels)) {
        m_watch = hasUnfinishedLaunch && halt.cause != Internal ? Watch::Wanted : Watch::Off;
        return none;
    }
    WG_TRY(lane, m_reader.gpu().faultedLane());
    if (!lane)
        return none;
    WG_CHECK(m_reader.threads().selectLane(lane->slot, lane->lane));
    return std::optional<Halt>(
        {.cause = GpuException, .detail = lane->exception, .selection = m_reader.threads().selection()});
}

} // namespace warpglass::cudagdb
