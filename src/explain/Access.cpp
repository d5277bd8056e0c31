#include "explain/Access.h"

#include "core/Memory.h"
#include "core/Text.h"

#include <algorithm>
#include <numeric>

namespace warpglass::explain {
namespace {

using Formula = Access::Formula;
using Words = std::vector<std::uint64_t>;

constexpr std::uint64_t lowWord = 0xffffffff;

Formula constant(std::uint64_t value) {
    return [value](const auto&) { return value; };
}

Formula combined(std::vector<Formula> parts, std::function<std::uint64_t(const Words&)> how) {
    if (!std::ranges::all_of(parts, [](const Formula& each) { return static_cast<bool>(each); }))
        return {};
    return [parts = std::move(parts), how = std::move(how)](const Access::Registers& registers) {
        Words values;
        for (const auto& part : parts)
            values.push_back(part(registers));
        return how(values);
    };
}

Formula lowOf(const Formula& whole) {
    return combined({whole}, [](const Words& v) { return v[0] & lowWord; });
}

Formula highOf(const Formula& whole) {
    return combined({whole}, [](const Words& v) { return v[0] >> 32U; });
}

Formula sumOf(std::vector<Formula> parts) {
    return combined(std::move(parts),
                    [](const Words& v) { return std::accumulate(v.begin(), v.end(), std::uint64_t{}); });
}

std::uint64_t signExtended(std::uint64_t value) {
    return static_cast<std::uint64_t>(std::int64_t{static_cast<std::int32_t>(value)});
}

std::optional<std::uint64_t> immediate(std::string_view text) {
    const bool isNegative = text.starts_with('-');
    const auto digits = text.substr(isNegative ? 1 : 0);
    const auto number = digits.starts_with("0x") ? parseHex(digits) : std::nullopt;
    return number && isNegative ? 0 - *number : number;
}

/// Works out what operands held before an instruction of a run with no branch in or out.
class Tracer {
public:
    Tracer(const Listing& listing, std::size_t faulted, std::size_t now, std::set<std::string>& registers)
        : m_listing(listing), m_first(faulted), m_now(now), m_registers(registers) {
        std::set<std::uint64_t> joins;
        for (const auto& each : listing) {
            if (each.mayLeave() && each.target())
                joins.insert(*each.target());
        }
        while (m_first > 0 && !joins.contains(listing[m_first].address) && listing[m_first - 1].opcode != "CALL")
            --m_first;
    }

    Formula operand(const std::string& text, std::size_t at) {
        if (const auto number = immediate(text))
            return constant(*number & lowWord);
        if (text == "RZ" || text == "URZ" || text == "PT")
            return constant(text == "PT" ? 1 : 0);
        if (text.starts_with('-') || text.starts_with('~') || text.starts_with('!')) {
            return combined({operand(text.substr(1), at)}, [sign = text.front()](const Words& v) {
                return sign == '!' ? v[0] ^ 1U : (~v[0] & lowWord) + (sign == '-' ? 1 : 0);
            });
        }
        return registerAfter(text, 1) == text || contains(text, "[") || m_steps++ > mostSteps ? Formula()
                                                                                              : held(text, at);
    }

private:
    static constexpr int mostSteps = 500;

    bool writes(std::size_t at, const std::string& name) const {
        return std::ranges::count(m_listing[at].written(), name) > 0;
    }

    Formula held(const std::string& name, std::size_t at) {
        auto next = at;
        while (next < m_now && !writes(next, name))
            ++next;
        if (next == m_now) {
            m_registers.insert(name);
            return [name](const Access::Registers& registers) { return registers.at(name); };
        }
        while (at > m_first && !writes(at - 1, name))
            --at;
        if (at == m_first || !m_listing[at - 1].guard.empty())
            return {};
        const auto& setter = m_listing[at - 1];
        const auto whole = result(at - 1);
        return name == setter.operands[0] ? lowOf(whole) : highOf(whole);
    }

    /// With the second register of a wide result, or the carry, in its upper half.
    Formula result(std::size_t at) {
        const auto& sass = m_listing[at];
        const auto outputs = sass.opcode == "MOV" || sass.has("WIDE") ? 1 : std::ssize(sass.written());
        std::vector<Formula> in;
        for (auto each = sass.operands.begin() + std::min(outputs, std::ssize(sass.operands));
             each != sass.operands.end(); ++each)
            in.push_back(operand(*each, at));
        const auto form = concat(sass.opcode, ".", join(sass.modifiers, "."), "/", in.size());
        if (form == "MOV./1" || ((form == "IADD3./3" || form == "IADD3.X/5") && outputs <= 2))
            return sumOf(in);
        if (form == "IMAD.WIDE/3" || form == "IMAD.WIDE.U32/3") {
            in.push_back(operand(registerAfter(sass.operands.back(), 1), at));
            return combined(in, [isSigned = !sass.has("U32")](const Words& v) {
                return (isSigned ? signExtended(v[0]) * signExtended(v[1]) : v[0] * v[1]) + (v[2] | v[3] << 32U);
            });
        }
        if (sass.opcode == "IMAD" && in.size() == 3 && outputs == 1 && !sass.has("HI"))
            return combined(in, [](const Words& v) { return v[0] * v[1] + v[2]; });
        return shifted(form, in);
    }

    static Formula shifted(const std::string& form, const std::vector<Formula>& in) {
        static const std::map<std::string, std::function<std::uint64_t(const Words&)>> forms{
            {"LEA./3", [](const Words& v) { return (v[0] << (v[2] % 32) & lowWord) + v[1]; }},
            {"LEA.HI.X/5", [](const Words& v) { return ((v[0] | v[2] << 32U) << (v[3] % 32) >> 32U) + v[1] + v[4]; }},
            {"LEA.HI.X.SX32/4",
             [](const Words& v) { return (signExtended(v[0]) << (v[2] % 32) >> 32U) + v[1] + v[3]; }},
            {"SHF.L.U32/3", [](const Words& v) { return v[1] < 32 ? v[0] << v[1] : 0; }},
            {"SHF.L.U64.HI/3", [](const Words& v) { return (v[0] | v[2] << 32U) << (v[1] % 64) >> 32U; }},
            {"SHF.R.S32.HI/3", [](const Words& v) { return signExtended(v[2]) >> std::min<std::uint64_t>(v[1], 31); }}};
        const auto found = forms.find(form);
        return found == forms.end() ? Formula() : combined(in, found->second);
    }

    const Listing& m_listing;
    std::size_t m_first;
    std::size_t m_now;
    std::set<std::string>& m_registers;
    int m_steps = 0;
};

/// Whether an operand is the stack pointer plus something, going by the instructions before it in their order.
bool pointsIntoStack(std::span<const Sass> before, const std::string& name) {
    std::set<std::string> pointers;
    for (const auto& sass : before) {
        const bool adds =
            (sass.opcode == "MOV" || sass.opcode == "IADD3") && sass.modifiers.empty() && !sass.operands.empty();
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

std::optional<Access> accessAt(const Listing& function, std::uint64_t faulted, std::uint64_t pc) {
    const auto at = indexOf(function, faulted);
    if (!at || !function[*at].memory)
        return std::nullopt;
    const auto& sass = function[*at];
    auto access = kindOf(sass);
    const auto now = indexOf(function, pc);
    const auto isCall = [](const Sass& each) { return each.opcode == "CALL"; };
    if (!now || *now < *at || std::ranges::any_of(std::span(function).subspan(*at, *now - *at), isCall))
        return access;

    Tracer tracer(function, *at, *now, access.registers);
    std::vector<Formula> lows;
    std::vector<Formula> highs;
    for (const auto term : split(*sass.memory, '+')) {
        const std::string name(term.substr(0, term.find('.')));
        const auto scale = parseNumber<unsigned>(between(concat(term, "."), ".X", ".").value_or("1")).value_or(1);
        lows.push_back(combined({tracer.operand(name, *at)}, [scale](const Words& v) { return v[0] * scale; }));
        if (const auto number = immediate(term))
            highs.push_back(constant(*number >> 32U));
        else if (sass.has("E") && !contains(term, ".U32"))
            highs.push_back(tracer.operand(registerAfter(name, 1), *at));
    }
    access.low = lowOf(sumOf(lows));
    // Without the low half its carry is unknown. That matters only for an offset that crosses 4 GiB.
    highs.push_back(access.low ? highOf(sumOf(lows)) : constant(contains(*sass.memory, "-") ? 1 : 0));
    access.high = sass.has("E") ? lowOf(sumOf(highs)) : constant(0);
    const auto base = sass.memory->substr(0, sass.memory->find_first_of(".+"));
    if (access.space == Access::Space::Generic && !access.high &&
        pointsIntoStack(std::span(function).first(*at), base)) {
        access.space = Access::Space::Local;
        access.low = combined({access.low}, [](const Words& v) { return v[0] % windowSize; });
        access.high = constant(0);
    }
    access.isMade = tracer.operand(sass.guard.empty() ? "PT" : sass.guard, *at);
    return access;
}

} // namespace warpglass::explain
