#include "explain/OperandTracer.h"

#include "base/Text.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace warpglass::explain {
namespace {

using Words = std::vector<std::uint64_t>;
using Operation = std::function<std::uint64_t(const Words&)>;

constexpr std::uint64_t lowWord = 0xffffffff;
/// Bounds the work, as one register can lead to many others.
constexpr int mostTracingSteps = 2000;

std::uint64_t signExtended(std::uint64_t value) {
    return static_cast<std::uint64_t>(std::int64_t{static_cast<std::int32_t>(value)});
}

/// The upper half of a 64-bit value after a shift to the left.
std::uint64_t shiftedHigh(std::uint64_t low, std::uint64_t high, std::uint64_t bits) {
    return ((low & lowWord) | high << 32U) << bits >> 32U;
}

/// LOP3 takes the truth table of a function of three bits, and applies it to each bit of three words.
std::uint64_t applyTruthTable(const Words& v) {
    std::uint64_t result = 0;
    for (unsigned row = 0; row < 8; ++row) {
        if ((v[3] >> row & 1U) != 0)
            result |=
                ((row & 4U) != 0 ? v[0] : ~v[0]) & ((row & 2U) != 0 ? v[1] : ~v[1]) & ((row & 1U) != 0 ? v[2] : ~v[2]);
    }
    return result;
}

/// The instructions on 32-bit inputs that addresses are computed with, by their name and their number of inputs.
/// An addition has its carry in the upper half of its result.
const Operation* operationOf(const std::string& form) {
    const Operation sum = [](const Words& v) { return std::accumulate(v.begin(), v.end(), std::uint64_t{}); };
    const Operation multiplyAdd = [](const Words& v) {
        return (v[0] * v[1] & lowWord) + v[2] + (v.size() > 3 ? v[3] : 0);
    };
    static const std::map<std::string, Operation> operations{
        {"MOV/1", sum},
        {"R2UR/1", sum},
        {"S2R/1", sum},
        {"S2UR/1", sum},
        {"IADD/2", sum},
        {"VIADD/2", sum},
        {"IADD3/3", sum},
        {"IADD3.X/5", sum},
        {"IMAD/3", multiplyAdd},
        {"IMAD.U32/3", multiplyAdd},
        {"IMAD.MOV/3", multiplyAdd},
        {"IMAD.MOV.U32/3", multiplyAdd},
        {"IMAD.IADD/3", multiplyAdd},
        {"IMAD.SHL/3", multiplyAdd},
        {"IMAD.SHL.U32/3", multiplyAdd},
        {"IMAD.X/4", multiplyAdd},
        {"SEL/3", [](const Words& v) { return v[2] != 0 ? v[0] : v[1]; }},
        {"LOP3.LUT/5", applyTruthTable},
        {"LEA/3", [](const Words& v) { return (v[0] << (v[2] % 32) & lowWord) + v[1]; }},
        {"LEA.HI/4", [](const Words& v) { return shiftedHigh(v[0], v[2], v[3] % 32) + v[1]; }},
        {"LEA.HI.X/5", [](const Words& v) { return shiftedHigh(v[0], v[2], v[3] % 32) + v[1] + v[4]; }},
        {"LEA.HI.SX32/3", [](const Words& v) { return (signExtended(v[0]) << (v[2] % 32) >> 32U) + v[1]; }},
        {"LEA.HI.X.SX32/4", [](const Words& v) { return (signExtended(v[0]) << (v[2] % 32) >> 32U) + v[1] + v[3]; }},
        {"SHF.L.U32/3", [](const Words& v) { return v[1] < 32 ? v[0] << v[1] : 0; }},
        {"SHF.L.U64.HI/3", [](const Words& v) { return v[1] < 64 ? shiftedHigh(v[0], v[2], v[1]) : 0; }},
        {"SHF.R.U32.HI/3", [](const Words& v) { return v[1] < 32 ? v[2] >> v[1] : 0; }},
        {"SHF.R.S32.HI/3", [](const Words& v) { return signExtended(v[2]) >> std::min<std::uint64_t>(v[1], 31); }}};
    const auto found = operations.find(form);
    return found == operations.end() ? nullptr : &found->second;
}

/// ptxas loads a small integer by computing -0 * 0 + (0, x) in half precision, where x has the bits of that integer.
Formula integerLoadedAsHalf(const std::vector<std::string>& inputs) {
    constexpr int smallestExponent = 24;
    constexpr double evenlySpacedHalves = 2048;
    double half = -1;
    if (inputs.size() == 4 && inputs[0] == "-RZ" && inputs[1] == "RZ" && inputs[2] == "0")
        std::from_chars(inputs[3].data(), inputs[3].data() + inputs[3].size(), half);
    const auto bits = std::round(std::ldexp(half, smallestExponent));
    return !std::signbit(bits) && bits < evenlySpacedHalves ? constantFormula(static_cast<std::uint64_t>(bits))
                                                            : Formula();
}

/// Whether the next instruction sees the registers as this one leaves them. A called function can follow an EXIT.
bool leadsToNext(const Sass& sass) {
    const bool isConditional = !sass.guard.empty() || (sass.opcode == "BRA" && sass.operands.size() > 1);
    return sass.opcode != "CALL" && (isConditional || !sass.mayLeave());
}

bool isCoordinate(std::string_view operand) {
    return operand.starts_with("SR_TID.") || operand.starts_with("SR_CTAID.");
}

} // namespace

std::string expressionFor(const std::string& registerName) {
    if (!isCoordinate(registerName))
        return "(unsigned)$" + registerName;
    return concat(registerName.starts_with("SR_TID") ? "threadIdx" : "blockIdx",
                  lowerCase(registerName.substr(registerName.find('.'))));
}

Formula constantFormula(std::uint64_t value) {
    return [value](const Registers&) { return value; };
}

Formula combined(std::vector<Formula> inputs, Operation operation) {
    if (!std::ranges::all_of(inputs, [](const Formula& each) { return static_cast<bool>(each); }))
        return {};
    return [inputs = std::move(inputs), operation = std::move(operation)](const Registers& registers) {
        Words values;
        for (const auto& input : inputs)
            values.push_back(input(registers));
        return operation(values);
    };
}

Formula sumOf(std::vector<Formula> terms) {
    return combined(std::move(terms),
                    [](const Words& v) { return std::accumulate(v.begin(), v.end(), std::uint64_t{}); });
}

Formula lowOf(const Formula& whole) {
    return combined({whole}, [](const Words& v) { return v[0] & lowWord; });
}

Formula highOf(const Formula& whole) {
    return combined({whole}, [](const Words& v) { return v[0] >> 32U; });
}

OperandTracer::OperandTracer(const Listing& listing, std::size_t faulted, std::size_t now, ConstantReader readConstant)
    : m_listing(listing), m_first(faulted), m_faulted(faulted), m_now(now), m_readConstant(std::move(readConstant)) {
    std::set<std::uint64_t> joins;
    for (const auto& each : listing) {
        if (each.mayLeave() && each.target())
            joins.insert(*each.target());
    }
    while (m_first > 0 && !joins.contains(listing[m_first].address) && leadsToNext(listing[m_first - 1]))
        --m_first;
}

Formula OperandTracer::word(const std::string& operand, std::size_t at) {
    if (const auto number = immediateOf(operand))
        return constantFormula(*number & lowWord);
    if (operand == "RZ" || operand == "URZ" || operand == "SRZ")
        return constantFormula(0);
    if (operand == "PT" || operand == "UPT")
        return constantFormula(1);
    if (operand.starts_with('-') || operand.starts_with('~') || operand.starts_with('!')) {
        // The negation of 0 is left as 2^32, because the hardware sets the carry for it.
        return combined({word(operand.substr(1), at)}, [sign = operand.front()](const Words& v) {
            return sign == '!' ? v[0] ^ 1U : (~v[0] & lowWord) + (sign == '-' ? 1 : 0);
        });
    }
    if (operand.starts_with("c["))
        return constantAt(operand, 0, at);
    const bool isReadable = isRegister(operand) || isPredicate(operand) || isCoordinate(operand);
    return isReadable && m_steps++ < mostTracingSteps ? registerValue(operand, at) : Formula();
}

Formula OperandTracer::pair(const std::string& operand, std::size_t at) {
    if (const auto number = immediateOf(operand))
        return constantFormula(*number);
    if (operand.starts_with('-'))
        return combined({pair(operand.substr(1), at)}, [](const Words& v) { return 0 - v[0]; });
    const auto high = operand.starts_with("c[") ? constantAt(operand, 1, at) : word(registerAfter(operand, 1), at);
    return combined({word(operand, at), high}, [](const Words& v) { return v[0] | v[1] << 32U; });
}

/// Reads "c[0x0][0x160]", or "c[0x0][R4+0x160]" where the register was set to a number that all lanes share.
Formula OperandTracer::constantAt(std::string_view operand, unsigned wordIndex, std::size_t at) {
    const auto bank = immediateOf(between(operand, "c[", "]").value_or(""));
    const auto offsetText = between(operand, "][", "]");
    if (!bank || !offsetText)
        return {};
    auto needed = std::exchange(m_registers, {});
    std::vector<Formula> terms{constantFormula(wordIndex * sizeof(std::uint32_t))};
    for (const auto term : split(*offsetText, '+'))
        terms.push_back(word(std::string(term), at));
    const bool isShared = std::exchange(m_registers, std::move(needed)).empty();
    const auto offset = lowOf(sumOf(std::move(terms)));
    const auto value = offset && isShared
                           ? m_readConstant(static_cast<unsigned>(*bank), static_cast<unsigned>(offset({})))
                           : std::nullopt;
    return value ? constantFormula(*value) : Formula();
}

bool OperandTracer::isWrittenIn(const std::string& name, std::size_t first, std::size_t end) const {
    return std::ranges::any_of(std::span(m_listing).subspan(first, end - first),
                               [&](const Sass& each) { return std::ranges::count(each.written(), name) > 0; });
}

Formula OperandTracer::registerValue(const std::string& name, std::size_t at) {
    if (!isWrittenIn(name, at, m_now)) {
        m_registers.insert(name);
        return [name](const Registers& registers) { return registers.at(name); };
    }
    while (at > m_first && !isWrittenIn(name, at - 1, at))
        --at;
    if (at == m_first)
        return {};
    const auto setter = at - 1;
    const auto& guard = m_listing[setter].guard;
    // Only the lanes that made the access matter, and they also ran whatever has the same guard.
    if (guard.empty() ||
        (guard == m_listing[m_faulted].guard && !isWrittenIn(replaceAll(guard, "!", ""), setter, m_faulted)))
        return writtenValue(name, setter);
    return combined({word(guard, setter), writtenValue(name, setter), word(name, setter)},
                    [](const Words& v) { return v[0] != 0 ? v[1] : v[2]; });
}

/// The value that an instruction has put into one of its outputs.
Formula OperandTracer::writtenValue(const std::string& name, std::size_t setter) {
    const auto& sass = m_listing[setter];
    if (sass.operands.size() < 2 || !isRegister(sass.operands[0]))
        return {};
    // The operands are the result, then the predicates that take its carries, and then the inputs.
    const auto firstInput = std::find_if_not(sass.operands.begin() + 1, sass.operands.end(), isPredicate);
    const std::vector inputs(firstInput, sass.operands.end());
    const auto outputs = sass.written();
    const auto position = static_cast<unsigned>(std::ranges::find(outputs, name) - outputs.begin());
    if (isPredicate(name)) {
        // How a carry of 2 is shared between two predicates is not documented.
        const bool isOnlyCarry = std::count_if(sass.operands.begin(), firstInput,
                                               [](const auto& each) { return !each.ends_with("PT"); }) == 2;
        const bool isAddition = sass.opcode.ends_with("IADD3") || sass.opcode.ends_with("LEA");
        return isOnlyCarry && isAddition && !sass.has("64") ? highOf(resultOf(setter, inputs)) : Formula();
    }
    if (sass.opcode == "LDC" || sass.opcode == "ULDC" || sass.opcode == "LDCU") {
        const bool loadsWords = sass.modifiers.empty() || sass.has("64") || sass.has("128");
        return loadsWords ? constantAt(sass.operands[1], position, setter) : Formula();
    }
    return position == 0 ? lowOf(resultOf(setter, inputs)) : highOf(resultOf(setter, inputs));
}

Formula OperandTracer::resultOf(std::size_t at, const std::vector<std::string>& inputs) {
    const auto& sass = m_listing[at];
    // The instructions on uniform registers are the usual ones with a U before their names.
    auto form = sass.opcode.substr(sass.opcode.starts_with('U') ? 1 : 0);
    for (const auto& modifier : sass.modifiers)
        form += "." + modifier;
    if (form == "HFMA2" || form == "HFMA2.MMA")
        return integerLoadedAsHalf(inputs);
    form += concat("/", inputs.size());
    if (form == "MOV.64/1" || form == "CS2R/1")
        return pair(inputs[0], at);
    if (form == "IADD.64/2")
        return sumOf({pair(inputs[0], at), pair(inputs[1], at)});
    if (form == "IADD3.64/3")
        return sumOf({pair(inputs[0], at), pair(inputs[1], at), pair(inputs[2], at)});
    if (form == "SEL.64/3")
        return combined({pair(inputs[0], at), pair(inputs[1], at), word(inputs[2], at)}, *operationOf("SEL/3"));
    if (form == "IMAD.WIDE/3" || form == "IMAD.WIDE.U32/3") {
        return combined({word(inputs[0], at), word(inputs[1], at), pair(inputs[2], at)},
                        [isSigned = !sass.has("U32")](const Words& v) {
                            return (isSigned ? signExtended(v[0]) * signExtended(v[1]) : v[0] * v[1]) + v[2];
                        });
    }
    const auto* operation = operationOf(form);
    if (operation == nullptr)
        return {};
    std::vector<Formula> values;
    for (const auto& input : inputs)
        values.push_back(word(input, at));
    return combined(std::move(values), *operation);
}

} // namespace warpglass::explain
