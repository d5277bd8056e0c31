#include "probes/SiteScope.h"

#include "base/Text.h"
#include "probes/VariableLocation.h"

#include <algorithm>

namespace warpglass::probes {

SiteScope::SiteScope(const Ptx& ptx, const ModuleNames& module, const Site& site)
    : DeviceScope(module, {site.scopes, std::string(site.function->symbol),
                           ptx.files.contains(site.mark.file) ? ptx.files.at(site.mark.file) : "", site.mark.line}),
      m_ptx(ptx), m_site(site) {}

const Function* SiteScope::codeOf(std::string_view symbol) const {
    const auto function = std::ranges::find(m_ptx.functions, symbol, &Function::symbol);
    return function == m_ptx.functions.end() ? nullptr : &*function;
}

bool SiteScope::isDeclared(const Entry& entry) const {
    return entry.tag != Tag::Variable ||
           info().dwarf().number(entry, Attribute::Line).value_or(0) < static_cast<std::uint64_t>(m_site.mark.line);
}

void SiteScope::locate(const Entry& entry, expr::Symbol& symbol, bool /*isHidden*/) const {
    const auto& function = *m_site.function;
    const auto& type = *symbol.type;
    const auto sure = sureLocations(m_ptx, info().dwarf(), m_site, entry);
    const auto location = std::ranges::find_if(sure.holders, [](const auto& each) { return each.expression.empty(); });
    bool isUsable = false;
    if (location != sure.holders.end() && location->symbol.empty()) {
        symbol.home = expr::Symbol::Home::Register;
        symbol.locator = location->registerName;
        symbol.registerBits = function.bitsOf(location->registerName).value_or(0);
        const bool fits = type.number == expr::boolNumber ? symbol.registerBits > 0
                          : type.isInteger()              ? symbol.registerBits >= 8 * type.size
                                                          : symbol.registerBits == 8 * type.size;
        isUsable = fits && location->offset == 0 && (type.isScalar() || type.kind == expr::Type::Kind::Reference);
    } else if (location != sure.holders.end()) {
        const bool isParameter = std::ranges::count(wordsOf(function.heading), location->symbol) > 0;
        symbol.locator = location->symbol;
        symbol.bits = location->offset;
        symbol.isIndexable = contains(function.heading, ".entry");
        symbol.space = spaceNamedInPtx(location->symbol.starts_with("__local_depot") ? "local"
                                       : isParameter                                 ? "param"
                                                     : info().dwarf().stateSpaceOf(entry));
        const auto declared = m_ptx.variables.find(location->symbol);
        isUsable = symbol.space && (declared == m_ptx.variables.end() ? function.declares(location->symbol)
                                                                      : declared->data() < function.heading.data());
    }
    if (isUsable)
        return;
    symbol.home = expr::Symbol::Home::Memory;
    symbol.problem = badInput(
        sure.dropped ? sure.dropped->reason
                     : concat("It is not sure where “", symbol.name, "” is kept at line ", m_site.mark.line, "."));
}

std::vector<expr::Symbol> SiteScope::kernelParameters() const {
    const auto& heading = m_site.function->heading;
    std::vector<expr::Symbol> parameters;
    for (const auto declaration :
         split(contains(heading, ".entry") ? between(heading, "(", ")").value_or("") : "", ',')) {
        // Each is like ".param .u64 name" or ".param .align 8 .b8 name[24]".
        const auto words = wordsOf(declaration.substr(0, declaration.find('[')));
        const auto bitsOf = [](std::string_view word) {
            return word.size() > 2 && word[0] == '.' ? parseNumber<unsigned>(word.substr(2)).value_or(0) : 0;
        };
        const auto element = std::ranges::find_if(words, bitsOf);
        if (element == words.end())
            return {};
        const auto size =
            bitsOf(*element) / 8 * parseNumber<std::uint64_t>(between(declaration, "[", "]").value_or("1")).value_or(1);
        parameters.push_back({.type = expr::arrayOf(expr::numberType(expr::byteNumber), size),
                              .home = expr::Symbol::Home::Memory,
                              .locator = std::string(words.back()),
                              .space = MemorySpace::Parameter,
                              .isIndexable = true});
    }
    return parameters;
}

} // namespace warpglass::probes
