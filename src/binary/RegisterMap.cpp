#include "binary/RegisterMap.h"

#include "binary/Cursor.h"

namespace warpglass::binary {
namespace {

/// Reads one entry of the map: the name of a PTX register, and one of its intervals.
std::pair<std::string_view, RegisterInterval> readInterval(Cursor& cursor) {
    constexpr std::uint32_t ordinary = 0x05;
    constexpr std::uint32_t uniform = 0x0b;
    RegisterInterval interval{.part = cursor.fixed<std::uint32_t>() & 3U};
    const auto name = cursor.text();
    const auto place = cursor.fixed<std::uint32_t>();
    interval.home = place >> 24U == ordinary  ? RegisterInterval::Home::Register
                    : place >> 24U == uniform ? RegisterInterval::Home::UniformRegister
                                              : RegisterInterval::Home::Other;
    interval.number = place & 0xffffffU;
    interval.first = cursor.fixed<std::uint32_t>();
    interval.last = cursor.fixed<std::uint32_t>();
    return {name, interval};
}

} // namespace

RegisterMap::RegisterMap(const Elf& cubin) {
    const auto section = cubin.bytesOf(".nv_debug_info_reg_sass");
    for (Cursor cursor(section, 0); !cursor.atEnd();) {
        const auto function = cursor.text();
        auto count = cursor.fixed<std::uint32_t>();
        const auto start = cursor.position();
        for (; count > 0 && !cursor.overran(); --count)
            readInterval(cursor);
        if (!cursor.overran())
            m_entriesByFunction.emplace(function, section.substr(start, cursor.position() - start));
    }
}

RegisterIntervals RegisterMap::intervalsIn(std::string_view function) const {
    RegisterIntervals intervals;
    const auto found = m_entriesByFunction.find(function);
    for (Cursor cursor(found == m_entriesByFunction.end() ? "" : found->second, 0); !cursor.atEnd();) {
        const auto [name, interval] = readInterval(cursor);
        intervals[name].push_back(interval);
    }
    return intervals;
}

} // namespace warpglass::binary
