#pragma once

#include "probes/DwarfTypes.h"
#include "probes/Sites.h"

namespace warpglass::probes {

struct Variable {
    Type type;
    std::optional<std::uint64_t> constant; ///< Set for a compile-time constant, which has no location.
    Location location;
    std::string_view space; ///< The PTX state space of a variable in memory. It is empty for one in a register.
    unsigned registerBits = 0;
};

/// The names that an expression can use at a site.
class Scope {
public:
    Scope(const Ptx& ptx, const Dwarf& dwarf, const Site& site) : m_ptx(ptx), m_dwarf(dwarf), m_site(site) {}

    const Dwarf& dwarf() const { return m_dwarf; }
    const Entry* findLocal(std::string_view name) const;
    /// Finds a global variable or an enumerator.
    Result<const Entry*> findGlobal(std::string_view name) const;
    /// Fails for a variable whose location is not certain at the site.
    Result<Variable> locate(const Entry& entry) const;

private:
    std::string nameOf(const Entry& entry) const;
    bool comesLater(const Entry& entry) const;

    const Ptx& m_ptx;
    const Dwarf& m_dwarf;
    const Site& m_site;
};

} // namespace warpglass::probes
