#include "explain/Access.h"

#include "core/Memory.h"
#include "core/Text.h"

#include <algorithm>

namespace warpglass::explain {
namespace {

/// Whether an operand is the stack pointer plus something, going by the instructions before it in their order.
bool pointsIntoStack(std::span<const Sass> before, const std::string& name) {
    std::set<std::string> pointers;
    for (const auto& sass : before) {
        const bool adds = (sass.opcode == "MOV" || sass.opcode == "IADD3" || sass.opcode == "IADD") &&
                          (sass.modifiers.empty() || sass.has("64")) && !sass.operands.empty();
        const bool passesOn =
            adds && std::any_of(sass.operands.begin() + 1, sass.operands.end(),
                                [&](const auto& each) { return each == "R1" || pointers.contains(each); });
        for (const auto& written : sass.written())
            pointers.erase(written);
        if (passesOn && sass.guard.empty())
            pointers.insert(sass.operands[0]);
    }
    return pointers.contains(name);
}

Access kindOf(const Sass& sass) {
    using enum Access::Space;
    const char last = sass.opcode == "LDGSTS" ? 'G' : sass.opcode == "LDSM" ? 'S' : sass.opcode.back();
    Access access{.space = last == 'G'   ? Global
                           : last == 'S' ? Shared
                           : last == 'L' ? Local
                                         : Generic,
                  .writes = !sass.opcode.starts_with("LD")};
    for (const auto& modifier : sass.modifiers) {
        const auto bits = parseNumber<unsigned>(modifier.substr(modifier.find_first_of("USF") == 0 ? 1 : 0));
        if (bits && *bits % 8 == 0 && *bits > 0)
            access.size = *bits / 8;
    }
    access.isOnStack = access.space == Local && split(*sass.memory, '+').front() == "R1";
    return access;
}

} // namespace

std::optional<Access> accessAt(const Listing& function, std::uint64_t faulted, std::uint64_t pc,
                               const ConstantReader& readConstant) {
    const auto at = indexOf(function, faulted);
    if (!at || !function[*at].memory)
        return std::nullopt;
    const auto& sass = function[*at];
    auto access = kindOf(sass);
    const auto now = indexOf(function, pc);
    const auto isCall = [](const Sass& each) { return each.opcode == "CALL"; };
    if (!now || *now < *at || std::ranges::any_of(std::span(function).subspan(*at, *now - *at), isCall))
        return access;

    OperandTracer tracer(function, *at, *now, readConstant);
    std::vector<Formula> lows;
    std::vector<Formula> highs;
    for (const auto term : split(*sass.memory, '+')) {
        const std::string name(term.substr(0, term.find('.')));
        const auto scale = parseNumber<unsigned>(between(concat(term, "."), ".X", ".").value_or("1")).value_or(1);
        lows.push_back(combined({tracer.word(name, *at)}, [scale](const auto& v) { return v[0] * scale; }));
        if (const auto number = immediateOf(term))
            highs.push_back(constantFormula(*number >> 32U));
        else if (sass.has("E") && !contains(term, ".U32"))
            highs.push_back(tracer.word(registerAfter(name, 1), *at));
    }
    access.low = lowOf(sumOf(lows));
    // Without the low half its carry is unknown. That matters only for an offset that crosses 4 GiB.
    highs.push_back(access.low ? highOf(sumOf(lows)) : constantFormula(contains(*sass.memory, "-") ? 1 : 0));
    access.high = sass.has("E") ? lowOf(sumOf(highs)) : constantFormula(0);
    const auto base = sass.memory->substr(0, sass.memory->find_first_of(".+"));
    if (access.space == Access::Space::Generic && !access.high &&
        pointsIntoStack(std::span(function).first(*at), base)) {
        access.space = Access::Space::Local;
        access.low = combined({access.low}, [](const auto& v) { return v[0] % windowSize; });
        access.high = constantFormula(0);
    }
    access.isMade = tracer.word(sass.guard.empty() ? "PT" : sass.guard, *at);
    access.registers = tracer.registers();
    return access;
}

} // namespace warpglass::explain
