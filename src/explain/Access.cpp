#include "explain/Access.h"

#include "base/Text.h"
#include "model/Memory.h"

#include <algorithm>

namespace warpglass::explain {
namespace {

/// Whether a register is the stack pointer plus an offset. The instructions are read in order, ignoring branches.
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

/// Traces a register back through the preceding instructions, ignoring branches, to the kernel's arguments. The result
/// is empty if a value on the way was loaded from memory.
std::set<std::uint64_t> argumentsBehind(std::span<const Sass> before, const std::string& name,
                                        const ConstantReader& readConstant) {
    std::set<std::string> followed{name};
    std::set<std::uint64_t> arguments;
    for (auto sass = before.rbegin(); sass != before.rend(); ++sass) {
        const auto written = sass->written();
        const auto isFollowed = [&](const std::string& each) { return followed.contains(each); };
        if (std::ranges::none_of(written, isFollowed))
            continue;
        if (sass->memory && !contains(sass->opcode, "LDC"))
            return {};
        if (sass->guard.empty())
            std::erase_if(followed, [&](const auto& each) { return std::ranges::count(written, each) > 0; });
        for (const auto& operand : std::span(sass->operands).subspan(1)) {
            const auto offset = immediateOf(between(operand, "c[0x0][", "]").value_or("")).value_or(0) / 8 * 8;
            const auto low = readConstant(0, static_cast<unsigned>(offset));
            if (const auto high = low ? readConstant(0, static_cast<unsigned>(offset) + 4) : low)
                arguments.insert(std::uint64_t{*high} << 32U | *low);
            // The last input of a wide multiplication is a pair of registers.
            const bool isPair = sass->has("64") || (sass->has("WIDE") && &operand == &sass->operands.back());
            if (isRegister(operand))
                followed.insert(isPair ? registerAfter(operand, 1) : operand);
        }
    }
    return arguments;
}

/// Whether a branch from outside the range from `first` to `last` jumps into it, past `first`.
bool isJoinedIn(const Listing& function, const Sass& first, const Sass& last) {
    return std::ranges::any_of(function, [&](const Sass& each) {
        return (each.address < first.address || each.address >= last.address) && each.target() > first.address &&
               each.target() <= last.address;
    });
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
    access.mayHaveBystanders = isJoinedIn(function, sass, function[*now]);
    if (sass.has("E") && isRegister(base))
        access.sources = argumentsBehind(std::span(function).first(*at), registerAfter(base, 1), readConstant);
    return access;
}

} // namespace warpglass::explain
