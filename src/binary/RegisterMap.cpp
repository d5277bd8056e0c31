#include "binary/RegisterMap.h"

#include "binary/Bytes.h"

#include <algorithm>

namespace warpglass::binary {
namespace {

/// Where 32 bits of a PTX register are, over a stretch of a function.
struct Stay {
    struct Tail {
        std::uint32_t place, first, last;
    };

    std::uint32_t part = 0; ///< 0 for the lowest bits.
    std::string_view name;
    Tail tail{};

    unsigned registerNumber() const { return tail.place & 0xffffffU; }
    bool isInRegister() const {
        constexpr std::uint32_t ordinary = 0x05;
        constexpr std::uint32_t uniform = 0x0b;
        return tail.place >> 24U == ordinary || tail.place >> 24U == uniform;
    }
};

std::optional<Stay> takeStay(std::string_view& bytes) {
    const auto name = textAt(bytes, sizeof Stay::part);
    const auto tail = sizeof Stay::part + name.size() + 1;
    if (!fits(bytes, tail, sizeof Stay::tail))
        return std::nullopt;
    const Stay stay{readAt<std::uint32_t>(bytes, 0) & 3U, name, readAt<Stay::Tail>(bytes, tail)};
    bytes.remove_prefix(tail + sizeof Stay::tail);
    return stay;
}

} // namespace

RegisterMap::RegisterMap(const Elf& cubin) {
    for (auto rest = cubin.bytesOf(".nv_debug_info_reg_sass"); !rest.empty();) {
        const auto function = textAt(rest, 0);
        auto count = readAt<std::uint32_t>(rest, function.size() + 1);
        rest.remove_prefix(std::min(rest.size(), function.size() + 1 + sizeof count));
        const auto entries = rest;
        for (; count > 0; --count) {
            if (!takeStay(rest))
                return;
        }
        m_entriesByFunction.emplace(function, entries.substr(0, entries.size() - rest.size()));
    }
}

std::set<unsigned> RegisterMap::tornAt(const Spot& spot) const {
    const auto function = m_entriesByFunction.find(spot.section);
    if (function == m_entriesByFunction.end())
        return {};
    std::map<std::string_view, std::vector<Stay>> current;
    bool tellsHalves = false;
    for (auto rest = function->second; const auto stay = takeStay(rest);) {
        tellsHalves = tellsHalves || stay->part == 1;
        const bool isWide = stay->name.starts_with("%rd") || stay->name.starts_with("%fd");
        if (isWide && stay->tail.first <= spot.offset && spot.offset <= stay->tail.last)
            current[stay->name].push_back(*stay);
    }
    std::set<unsigned> torn;
    for (const auto& [name, stays] : current) {
        const auto isSameHalf = [part = stays.front().part](const Stay& each) {
            return each.part == part && each.isInRegister();
        };
        if (tellsHalves && std::ranges::all_of(stays, isSameHalf))
            std::ranges::transform(stays, std::inserter(torn, torn.end()), &Stay::registerNumber);
    }
    return torn;
}

} // namespace warpglass::binary
