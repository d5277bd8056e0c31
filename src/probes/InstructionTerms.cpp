#include "probes/InstructionTerms.h"

#include "base/Text.h"
#include "expr/Operators.h"

#include <algorithm>

namespace warpglass::probes {
namespace {

using expr::Op;
using expr::TermRef;

class InstructionReader {
public:
    InstructionReader(std::string_view opcode, const Sources& sources)
        : m_opcode(opcode), m_words(split(opcode, '.')), m_types(typesIn(opcode)), m_sources(sources) {}

    Result<TermRef> term() {
        const auto name = m_words.front();
        const auto type = m_types.back();
        const auto isInexact = [](auto word) {
            return isAnyOf(word, {"approx", "full", "ftz", "sat", "rz", "rm", "rp", "cc", "relu", "NaN"}) ||
                   word.ends_with("x2");
        };
        if (std::ranges::any_of(m_words, isInexact))
            return unknown();
        if (name == "mov" || name == "cvta")
            return m_sources(0, type);
        if (name == "cvt" || name == "setp" || name == "selp" || name == "bfe")
            return name == "cvt"    ? conversion()
                   : name == "setp" ? comparison()
                   : name == "selp" ? selection()
                                    : bitField();
        if (name == "mul" || name == "mad")
            return product();
        static const std::map<std::string_view, std::pair<Op, std::size_t>> operations{
            {"add", {Op::Add, 2}},         {"sub", {Op::Subtract, 2}},  {"div", {Op::Divide, 2}},
            {"rem", {Op::Remainder, 2}},   {"and", {Op::And, 2}},       {"or", {Op::Or, 2}},
            {"xor", {Op::Xor, 2}},         {"not", {Op::Not, 1}},       {"shl", {Op::ShiftLeft, 2}},
            {"shr", {Op::ShiftRight, 2}},  {"neg", {Op::Negate, 1}},    {"abs", {Op::Abs, 1}},
            {"min", {Op::Min, 2}},         {"max", {Op::Max, 2}},       {"sqrt", {Op::Sqrt, 1}},
            {"fma", {Op::MultiplyAdd, 3}}, {"popc", {Op::PopCount, 1}}, {"clz", {Op::LeadingZeros, 1}},
            {"brev", {Op::ReverseBits, 1}}};
        const auto found = operations.find(name);
        if (found == operations.end())
            return unknown();
        const auto [op, count] = found->second;
        std::vector<TermRef> operands;
        for (std::size_t index = 0; index < count; ++index) {
            WG_TRY(operand, source(index, index == 1 && name.starts_with("sh") ? expr::unsignedNumber : type));
            operands.push_back(operand);
        }
        if (type == expr::boolNumber && op == Op::Not)
            return expr::opposite(convert(operands[0], type));
        return convert(make(op, operands[0]->type, operands), type);
    }

private:
    bool has(std::string_view word) const { return std::ranges::count(m_words, word) > 0; }
    Error unknown() const { return badInput(concat("it uses the instruction ", m_opcode)); }

    /// Returns an operand in the type that arithmetic on it needs.
    Result<TermRef> source(std::size_t index, const NumberType& type) const {
        WG_TRY(operand, m_sources(index, type));
        return convert(operand, expr::promoted(type));
    }

    Result<TermRef> conversion() const {
        WG_TRY(value, source(0, m_types.back()));
        for (const auto& [word, op] :
             {std::pair("rni", Op::RoundToEven), {"rzi", Op::Truncate}, {"rmi", Op::Floor}, {"rpi", Op::Ceil}})
            value = has(word) && isFloat(value->type) ? operate(op, value) : value;
        return convert(value, m_types.front());
    }

    Result<TermRef> comparison() const {
        static const std::map<std::string_view, std::string_view> signs{
            {"eq", "=="}, {"ne", "!="}, {"lt", "<"},  {"le", "<="}, {"gt", ">"},
            {"ge", ">="}, {"lo", "<"},  {"ls", "<="}, {"hi", ">"},  {"hs", ">="}};
        const auto test = m_words[1];
        WG_TRY(left, source(0, m_types.back()));
        WG_TRY(right, source(1, m_types.back()));
        if (has("and") || has("or") || has("xor") ||
            (!signs.contains(test.substr(0, 2)) && test != "nan" && test != "num"))
            return unknown();
        const auto isUnordered =
            isFloat(left->type) ? expr::either(operate(Op::NotEqual, left, left), operate(Op::NotEqual, right, right))
                                : expr::constant(expr::boolNumber, 0);
        if (test == "nan" || test == "num")
            return test == "nan" ? isUnordered : expr::opposite(isUnordered);
        WG_TRY(holds,
               expr::applyBinary(signs.at(test.substr(0, 2)), expr::valueObject(left), expr::valueObject(right)));
        return expr::choose(isUnordered, expr::constant(expr::boolNumber, test.size() == 3 ? 1 : 0), holds.value);
    }

    Result<TermRef> selection() const {
        WG_TRY(yes, m_sources(0, m_types.back()));
        WG_TRY(no, m_sources(1, m_types.back()));
        WG_TRY(test, m_sources(2, expr::boolNumber));
        return expr::choose(test, yes, no);
    }

    Result<TermRef> bitField() const {
        WG_TRY(value, source(0, m_types.back()));
        WG_TRY(position, source(1, expr::unsignedNumber));
        WG_TRY(length, source(2, expr::unsignedNumber));
        const auto unused =
            operate(Op::Subtract, expr::constant(expr::unsignedNumber, 8ULL * value->type.size), length);
        return operate(Op::ShiftRight, operate(Op::ShiftLeft, value, operate(Op::Subtract, unused, position)), unused);
    }

    Result<TermRef> product() const {
        const auto type = m_types.back();
        if ((has("hi") && (type.size < 4 || isFloat(type))) || (has("wide") && (type.size == 8 || isFloat(type))) ||
            (isFloat(type) && has("mad")))
            return unknown();
        const NumberType result{type.kind, has("wide") ? 2 * type.size : type.size};
        WG_TRY(left, source(0, type));
        WG_TRY(right, source(1, type));
        const auto wide = expr::promoted(result);
        auto value = operate(has("hi") ? Op::MultiplyHigh : Op::Multiply, convert(left, wide), convert(right, wide));
        if (has("mad")) {
            WG_TRY(addend, source(2, result));
            value = operate(Op::Add, value, addend);
        }
        return convert(value, result);
    }

    std::string_view m_opcode;
    std::vector<std::string_view> m_words;
    std::vector<NumberType> m_types;
    const Sources& m_sources;
};

} // namespace

std::vector<NumberType> typesIn(std::string_view opcode) {
    using enum NumberType::Kind;
    std::vector<NumberType> types;
    for (const auto word : split(opcode, '.')) {
        const auto bits = word.empty() ? "" : word.substr(1);
        if (word == "pred" || word == "bf16")
            types.push_back(word == "pred" ? expr::boolNumber : expr::bfloatNumber);
        else if (isAnyOf(bits, {"8", "16", "32", "64"}) && contains("bsuf", word.substr(0, 1)) && word != "f8")
            types.push_back({word[0] == 's'   ? Signed
                             : word[0] == 'f' ? Float
                                              : Unsigned,
                             *parseNumber<unsigned>(bits) / 8});
    }
    return types;
}

TermRef asOperand(const TermRef& content, const NumberType& type) {
    if (content->type.size == type.size)
        return bitcast(content, type);
    const auto bits = isFloat(content->type) ? bitcast(content, expr::unsignedOfSize(content->type.size)) : content;
    return bitcast(convert(bits, expr::unsignedOfSize(type.size)), type);
}

TermRef immediateOrSpecial(std::string_view operand, const NumberType& type) {
    for (const auto& [special, name] :
         {std::pair("%tid", "threadIdx"), {"%ntid", "blockDim"}, {"%ctaid", "blockIdx"}, {"%nctaid", "gridDim"}}) {
        if (const auto axis = operand.substr(std::min(operand.find('.'), operand.size()));
            operand == concat(special, axis) && isAnyOf(axis, {".x", ".y", ".z"}))
            return asOperand(
                expr::make({.op = Op::Coordinate, .type = expr::unsignedNumber, .text = concat(name, axis)}), type);
    }
    const auto text = replaceAll(lowerCase(operand), "u", "");
    const bool isHex = startsWithAny(text, {"0x", "0f", "0d"});
    const bool isNegative = text.starts_with('-');
    const auto number = operand == "WARP_SZ" ? 32
                                             : parseNumber<std::uint64_t>(text.substr(isHex        ? 2
                                                                                      : isNegative ? 1
                                                                                                   : 0),
                                                                          isHex ? 16 : 10);
    if (!number)
        return nullptr;
    return type == expr::boolNumber ? expr::constant(type, *number != 0 ? 1 : 0)
                                    : expr::constant(type, isNegative ? 0 - *number : *number);
}

Result<TermRef> termOfInstruction(std::string_view opcode, const Sources& sources) {
    return InstructionReader(opcode, sources).term();
}

} // namespace warpglass::probes
