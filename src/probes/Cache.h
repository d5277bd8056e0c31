#pragma once

#include "platform/Files.h"

namespace warpglass::probes {

/// Keeps what tools have made, with the whole of what they made it from. A failure to keep something is no error.
class Cache {
public:
    static constexpr std::uint64_t usualRoom = std::uint64_t{1} << 30U;

    /// With no folder, it keeps nothing.
    explicit Cache(platform::Path folder, std::uint64_t room = usualRoom) : m_folder(std::move(folder)), m_room(room) {}

    std::optional<std::string> find(std::string_view recipe) const;
    /// Makes room by removing what has gone unused the longest.
    void keep(std::string_view recipe, std::string_view product) const;

private:
    platform::Path pathOf(std::string_view recipe) const;

    platform::Path m_folder;
    std::uint64_t m_room;
};

} // namespace warpglass::probes
