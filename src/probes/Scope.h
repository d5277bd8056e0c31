#pragma once

#include "probes/DwarfTypes.h"
#include "probes/Sites.h"

namespace warpglass::probes {

struct Variable {
    enum class Home { Constant, Register, Parameter, Local, Shared, Global, ConstantBank };

    Type type;
    Home home = Home::Constant;
    Location location;
    unsigned registerBits = 0;
    std::uint64_t constant = 0;
};

/// The names that an expression can use at a site.
class Scope {
public:
    Scope(const Ptx& ptx, const Dwarf& dwarf, const Site& site) : m_ptx(ptx), m_dwarf(dwarf), m_site(site) {}

    const Dwarf& dwarf() const { return m_dwarf; }
    const Entry* findLocal(std::string_view name) const;
    /// Also enumerators.
    Result<const Entry*> findGlobal(std::string_view name) const;
    /// Refuses a variable whose place is not sure.
    Result<Variable> locate(const Entry& entry) const;

private:
    std::string nameOf(const Entry& entry) const;
    bool comesLater(const Entry& entry) const;

    const Ptx& m_ptx;
    const Dwarf& m_dwarf;
    const Site& m_site;
};

} // namespace warpglass::probes
