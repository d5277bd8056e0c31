#include "probes/DeviceDebugInfo.h"

#include <algorithm>

namespace warpglass::probes {

DeviceDebugInfo::DeviceDebugInfo(const Dwarf& dwarf) : m_dwarf(dwarf) {
    for (const auto& [offset, entry] : dwarf.entries()) {
        if (entry.parent == nullptr)
            m_units.push_back(idOf(entry));
    }
}

symbols::EntryId DeviceDebugInfo::unitOf(EntryId entry) const {
    const auto* outer = &entryOf(entry);
    while (outer->parent != nullptr)
        outer = outer->parent;
    return idOf(*outer);
}

std::vector<symbols::EntryId> DeviceDebugInfo::childrenOf(EntryId entry) const {
    std::vector<EntryId> children;
    std::ranges::transform(entryOf(entry).children, std::back_inserter(children),
                           [](const Entry* each) { return idOf(*each); });
    return children;
}

std::optional<std::uint64_t> DeviceDebugInfo::number(EntryId entry, Attribute attribute) const {
    const auto* value = m_dwarf.find(entryOf(entry), attribute);
    if (value == nullptr || (attribute == Attribute::MemberOffset && value->isBlock && !value->location))
        return std::nullopt;
    return attribute == Attribute::MemberOffset && value->location ? value->location->offset : value->number;
}

std::optional<symbols::EntryId> DeviceDebugInfo::follow(EntryId entry, Attribute attribute) const {
    const auto* target = m_dwarf.follow(entryOf(entry), attribute);
    return target != nullptr ? std::optional(idOf(*target)) : std::nullopt;
}

} // namespace warpglass::probes
