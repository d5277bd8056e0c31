#include "probes/FrameScope.h"

#include "base/SourcePath.h"
#include "base/Text.h"
#include "binary/KernelFacts.h"
#include "binary/Symbols.h"

namespace warpglass::probes {

using Home = expr::Symbol::Home;

FrameScope::FrameScope(LoadedModule& module, const binary::CodeOffset& codeOffset, const Frame& frame)
    : FrameScope(module, module.describes(codeOffset) ? module.positionOf(codeOffset, frame) : LoadedModule::Position(),
                 codeOffset.section, frame) {}

FrameScope::FrameScope(LoadedModule& module, LoadedModule::Position place, const std::string& symbol,
                       const Frame& frame)
    : DeviceScope(module.names(), {place.scopes, symbol, frame.file, frame.line}), m_loaded(module),
      m_place(std::move(place)) {}

expr::TypeRef FrameScope::classOfVtable(std::uint64_t address) const {
    for (const auto& symbol : binary::readSymbols(m_loaded.cubin())) {
        if (const auto name = binary::classOfVtable(symbol, address); !name.empty())
            return findType(symbols::withoutHiddenScopes(name));
    }
    return nullptr;
}

/// The driver fills in the addresses in the debug information as it loads a module, except those of tables and of
/// variables that another unit defines.
void FrameScope::locateStatic(const Entry& entry, expr::Symbol& symbol) const {
    const auto& dwarf = info().dwarf();
    const auto* recorded = dwarf.find(entry, Attribute::Location);
    symbol.bits = recorded != nullptr && recorded->location ? recorded->location->offset : 0;
    if (symbol.space && followsFocus(*symbol.space))
        return;
    const auto linkage = dwarf.text(entry, Attribute::LinkageName);
    for (const auto& each :
         symbol.bits < windowSize ? binary::readSymbols(m_loaded.cubin()) : std::vector<binary::Symbol>()) {
        if (each.isVariable && each.name == (linkage.empty() ? symbol.name : linkage))
            symbol.bits = each.address;
    }
    symbol.space = symbol.space.value_or(MemorySpace::Global);
    if (symbol.bits == 0 && symbol.space == MemorySpace::Global)
        symbol.problem = badInput(concat("The module does not say where “", symbol.name, "” is."));
}

void FrameScope::locate(const Entry& entry, expr::Symbol& symbol, bool isHidden) const {
    const auto [known, isNew] = m_located.try_emplace({&entry, isHidden}, symbol);
    if (!isNew) {
        symbol = known->second;
        return;
    }
    const auto& dwarf = info().dwarf();
    const auto& type = *symbol.type;
    const auto* recorded = dwarf.find(entry, Attribute::Location);
    symbol.space = spaceNamedInPtx(dwarf.stateSpaceOf(entry));
    const bool isFixed = recorded != nullptr && recorded->location && recorded->location->registerName.empty();
    if (isFixed || (entry.parent != nullptr && entry.parent->parent == nullptr)) {
        locateStatic(entry, symbol);
        known->second = symbol;
        return;
    }
    const auto name = isIdentifier(symbol.name) ? symbol.name : concat("'", symbol.name, "'");
    const auto verdict = m_loaded.judgeLocal(m_place, entry, name, isHidden);
    const bool isWord = type.kind == expr::Type::Kind::Reference || (type.isScalar() && !smallFloatFormat(type.number));
    if (verdict.kind == NameVerdict::Kind::Unavailable ||
        (symbol.space != MemorySpace::Local && !isWord && !verdict.parameter)) {
        const auto why = verdict.needsSource
                             ? concat("not sure without ", baseName(position().file), " as it was built")
                             : "optimized out";
        symbol.problem = Error{ErrorKind::Unavailable, why};
    } else if (verdict.parameter) {
        symbol.space = MemorySpace::Parameter;
        symbol.bits = *verdict.parameter;
    } else if (isHidden && verdict.kind == NameVerdict::Kind::Sure) {
        symbol.problem = badInput("An inner variable hides it.");
    } else {
        const bool isReference = type.kind == expr::Type::Kind::Reference;
        symbol.home = !isWord                                              ? Home::Memory
                      : symbol.space == MemorySpace::Local && !isReference ? Home::Either
                                                                           : Home::Register;
        symbol.locator = verdict.kind == NameVerdict::Kind::Sure ? name : verdict.registers;
    }
    known->second = symbol;
}

std::vector<expr::Symbol> FrameScope::kernelParameters() const {
    std::vector<expr::Symbol> parameters;
    for (const auto& [address, size] : binary::parametersOf(m_loaded.cubin(), position().symbol))
        parameters.push_back({.type = expr::arrayOf(expr::numberType(expr::byteNumber), size),
                              .home = Home::Memory,
                              .bits = address,
                              .space = MemorySpace::Parameter});
    return parameters;
}

} // namespace warpglass::probes
