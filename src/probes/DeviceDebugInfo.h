#pragma once

#include "probes/Dwarf.h"

namespace warpglass::probes {

/// Presents a module's DWARF to the code that makes types of it and finds its names. The DWARF must outlive it.
class DeviceDebugInfo final : public symbols::DebugInfo {
public:
    using EntryId = symbols::EntryId;

    explicit DeviceDebugInfo(const Dwarf& dwarf);

    const Dwarf& dwarf() const { return m_dwarf; }
    static EntryId idOf(const Entry& entry) { return reinterpret_cast<EntryId>(&entry); }
    static const Entry& entryOf(EntryId entry) { return *reinterpret_cast<const Entry*>(entry); }
    /// Returns the type of a variable or a member.
    expr::TypeRef typeOfEntry(const Entry& entry) const { return typeOf(idOf(entry)); }

    std::vector<EntryId> units() const override { return m_units; }
    EntryId unitOf(EntryId entry) const override;
    Tag tagOf(EntryId entry) const override { return entryOf(entry).tag; }
    std::vector<EntryId> childrenOf(EntryId entry) const override;
    std::string_view text(EntryId entry, Attribute attribute) const override {
        return m_dwarf.text(entryOf(entry), attribute);
    }
    std::optional<std::uint64_t> number(EntryId entry, Attribute attribute) const override;
    std::optional<EntryId> follow(EntryId entry, Attribute attribute) const override;

private:
    const Dwarf& m_dwarf;
    std::vector<EntryId> m_units;
};

} // namespace warpglass::probes
