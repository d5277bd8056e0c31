#include "engines/cudagdb/MemoryGuard.h"

#include "base/Text.h"

#include <algorithm>

namespace warpglass::cudagdb {

Status MemoryGuard::raise() {
    if (m_raised || m_inferior.id() == 0)
        return Done{};
    m_raised = true;
    // The driver reserves addresses in units of 2 MiB. Smaller ranges are the guard pages of stacks and libraries.
    constexpr std::uint64_t smallestReservation = std::uint64_t{2} << 20U;
    Commands commands;
    WG_TRY(mappings, m_inferior.mappings());
    m_mappings = std::move(mappings);
    for (const auto& range : m_mappings) {
        if (range.isReserved && range.end - range.start >= smallestReservation)
            commands.push_back(consoleCommand(concat("mem ", toHex(range.start), " ", toHex(range.end), " wo")));
    }
    WG_CHECK(m_channel.runAll(commands));
    return Done{};
}

Result<std::optional<platform::Mapping>> MemoryGuard::mappingAt(std::uint64_t address) {
    if (!m_raised) {
        WG_TRY(mappings, m_inferior.mappings());
        m_mappings = std::move(mappings);
    }
    const auto next = std::ranges::upper_bound(m_mappings, address, {}, &platform::Mapping::start);
    return next != m_mappings.begin() && next[-1].holds(address) ? std::optional(next[-1]) : std::nullopt;
}

Status MemoryGuard::lower() {
    if (std::exchange(m_raised, false))
        WG_CHECK(m_channel.runAll({consoleCommand("delete mem")}));
    return Done{};
}

} // namespace warpglass::cudagdb
