#include "engines/cudagdb/MemoryGuard.h"

#include "base/Text.h"

namespace warpglass::cudagdb {

Status MemoryGuard::raise() {
    if (m_raised || m_inferior.id() == 0)
        return Done{};
    m_raised = true;
    // The driver reserves addresses in units of 2 MiB. Smaller ranges are the guard pages of stacks and libraries.
    constexpr std::uint64_t smallestReservation = std::uint64_t{2} << 20U;
    Commands commands;
    WG_TRY(mappings, m_inferior.mappings());
    for (const auto& range : mappings) {
        if (range.isReserved && range.end - range.start >= smallestReservation)
            commands.push_back(consoleCommand(concat("mem ", toHex(range.start), " ", toHex(range.end), " wo")));
    }
    WG_CHECK(m_channel.runAll(commands));
    return Done{};
}

Status MemoryGuard::lower() {
    if (std::exchange(m_raised, false))
        WG_CHECK(m_channel.runAll({consoleCommand("delete mem")}));
    return Done{};
}

} // namespace warpglass::cudagdb
