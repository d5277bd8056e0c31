#include "binary/RegisterMap.h"

#include "binary/Bytes.h"

#include <algorithm>
#include <optional>

namespace warpglass::binary {
namespace {

std::optional<std::pair<std::string_view, RegisterStay>> takeStay(std::string_view& bytes) {
    struct Tail {
        std::uint32_t place, first, last;
    };
    const auto name = textAt(bytes, sizeof(std::uint32_t));
    const auto tailOffset = sizeof(std::uint32_t) + name.size() + 1;
    if (!fits(bytes, tailOffset, sizeof(Tail)))
        return std::nullopt;
    const auto tail = readAt<Tail>(bytes, tailOffset);
    constexpr std::uint32_t ordinary = 0x05;
    constexpr std::uint32_t uniform = 0x0b;
    const RegisterStay stay{.part = readAt<std::uint32_t>(bytes, 0) & 3U,
                            .home = tail.place >> 24U == ordinary  ? RegisterStay::Home::Register
                                    : tail.place >> 24U == uniform ? RegisterStay::Home::UniformRegister
                                                                   : RegisterStay::Home::Other,
                            .number = tail.place & 0xffffffU,
                            .first = tail.first,
                            .last = tail.last};
    bytes.remove_prefix(tailOffset + sizeof(Tail));
    return std::pair(name, stay);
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

RegisterStays RegisterMap::staysIn(std::string_view function) const {
    RegisterStays stays;
    if (const auto found = m_entriesByFunction.find(function); found != m_entriesByFunction.end()) {
        for (auto rest = found->second; const auto named = takeStay(rest);)
            stays[named->first].push_back(named->second);
    }
    return stays;
}

} // namespace warpglass::binary
