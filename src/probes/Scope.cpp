#include "probes/Scope.h"

#include "base/Text.h"
#include "binary/Symbols.h"
#include "probes/VariableLocation.h"

#include <algorithm>

namespace warpglass::probes {
namespace {

bool isInFunction(const Entry& entry) {
    for (const auto* outer = entry.parent; outer; outer = outer->parent) {
        if (outer->tag == Tag::Function)
            return true;
    }
    return false;
}

} // namespace

std::string Scope::nameOf(const Entry& entry) const {
    return binary::readableName(m_dwarf.text(entry, Attribute::Name));
}

bool Scope::comesLater(const Entry& entry) const {
    return entry.tag == Tag::Variable && isInFunction(entry) &&
           m_dwarf.number(entry, Attribute::Line).value_or(0) >= static_cast<std::uint64_t>(m_site.mark.line);
}

const Entry* Scope::findLocal(std::string_view name) const {
    const auto matches = [&](const Entry& each) { return each.isValue() && nameOf(each) == name && !comesLater(each); };
    return m_dwarf.findInScopes(m_site.scopes, matches);
}

Result<const Entry*> Scope::findGlobal(std::string_view name) const {
    if (m_site.scopes.empty())
        return badInput(concat("The code has no record of “", name, "”, as it was built without -G."));
    std::map<std::string, const Entry*> candidates;
    for (const auto& [offset, entry] : m_dwarf.entries()) {
        if (entry.tag != Tag::Enumerator && (entry.tag != Tag::Variable || isInFunction(entry)))
            continue;
        if (const auto whole = nameOf(entry); whole == name || whole.ends_with(concat("::", name)))
            candidates.emplace(whole, &entry);
    }
    if (candidates.empty())
        return badInput(concat("There is no “", name, "” at line ", m_site.mark.line, "."));
    if (candidates.size() > 1)
        return badInput(
            concat("“", name, "” could be ", candidates.begin()->first, " or ", candidates.rbegin()->first, "."));
    return candidates.begin()->second;
}

Result<Variable> Scope::locate(const Entry& entry) const {
    const auto& function = *m_site.function;
    const auto unsure =
        badInput(concat("It is not sure where “", nameOf(entry), "” is kept at line ", m_site.mark.line, "."));
    Variable variable{.type = typeOf(m_dwarf, entry)};
    if (const auto constant = m_dwarf.number(entry, Attribute::Constant); constant && variable.type.isInteger())
        return Variable{variable.type, constant};
    const auto sure = sureLocations(m_ptx, m_dwarf, m_site, entry);
    const auto location = std::ranges::find_if(sure.holders, [](const auto& each) { return each.expression.empty(); });
    if (location == sure.holders.end())
        return sure.dropped ? badInput(sure.dropped->reason) : unsure;
    variable.location = *location;
    if (location->symbol.empty()) {
        variable.registerBits = function.bitsOf(location->registerName).value_or(0);
        const auto& type = variable.type;
        const bool fits = type.kind == Type::Kind::Bool ? variable.registerBits > 0
                          : type.isInteger()            ? variable.registerBits >= 8 * type.size
                                                        : variable.registerBits == 8 * type.size;
        if (!fits || location->offset != 0 || (!type.isScalar() && type.kind != Type::Kind::Reference))
            return unsure;
        return variable;
    }
    const bool isParameter = std::ranges::count(wordsOf(function.heading), location->symbol) > 0;
    variable.space = location->symbol.starts_with("__local_depot") ? "local"
                     : isParameter                                 ? "param"
                                                                   : m_dwarf.stateSpaceOf(entry);
    const auto declared = m_ptx.variables.find(location->symbol);
    const bool isInSight = declared == m_ptx.variables.end() ? function.declares(location->symbol)
                                                             : declared->data() < function.heading.data();
    if (variable.space.empty() || !isInSight)
        return unsure;
    return variable;
}

} // namespace warpglass::probes
