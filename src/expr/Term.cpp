#include "expr/Term.h"

#include "expr/Calculation.h"
#include "expr/SmallFloats.h"

#include <algorithm>
#include <bit>

namespace warpglass::expr {
namespace {

bool isKnownAddress(const TermRef& term) {
    const auto op = splitAddress(term).first->op;
    return op == Op::Address || op == Op::Temporary;
}

/// Returns null if the term cannot be made simpler.
TermRef simplified(const Term& term) {
    const auto& operands = term.operands;
    if (term.op == Op::Choice) {
        const auto test = constantIn(operands[0]);
        return test ? operands[*test != 0 ? 1 : 2] : operands[1] == operands[2] ? operands[1] : nullptr;
    }
    if (!isCalculated(term.op))
        return nullptr;
    if (operands[0]->op == Op::Fail)
        return failing(term.type, operands[0]->text, operands[0]->range);
    // PTX adds to an address as to a signed number, but the sum must stay recognisable as an address.
    const auto isAddress = [](const TermRef& each) {
        return each->op == Op::Bitcast && each->operands[0]->type == sizeNumber;
    };
    if ((term.op == Op::Add || term.op == Op::Equal || term.op == Op::NotEqual) && operands[0]->type == longNumber &&
        std::ranges::any_of(operands, isAddress))
        return bitcast(operate(term.op, bitcast(operands[0], sizeNumber), bitcast(operands[1], sizeNumber)), term.type);
    if (std::ranges::all_of(operands, [](const TermRef& each) { return each->op == Op::Constant; })) {
        std::vector<std::uint64_t> values;
        std::ranges::transform(operands, std::back_inserter(values), &Term::bits);
        const auto result = calculate(term.op, term.type, operands[0]->type, values);
        return result ? constant(term.type, *result) : nullptr;
    }
    if (operands.size() != 2 || isFloat(operands[0]->type) || operands[1]->op != Op::Constant)
        return nullptr;
    const auto second = operands[1]->bits;
    if ((term.op == Op::Add && second == 0U) || (term.op == Op::Multiply && second == 1U))
        return operands[0];
    if (term.op == Op::Add && operands[0]->op == Op::Add && constantIn(operands[0]->operands[1]))
        return operate(Op::Add, operands[0]->operands[0], second + operands[0]->operands[1]->bits);
    if ((term.op == Op::Equal || term.op == Op::NotEqual) && second == 0U && isKnownAddress(operands[0]))
        return constant(boolNumber, term.op == Op::NotEqual ? 1 : 0);
    return nullptr;
}

} // namespace

TermRef make(Term term) {
    if (auto simpler = simplified(term))
        return simpler;
    for (const auto& operand : term.operands)
        term.depth = std::max(term.depth, operand->depth + 1);
    if (term.op == Op::Add && term.operands[1]->space && !term.operands[0]->space)
        std::swap(term.operands[0], term.operands[1]);
    if ((term.op == Op::Add || term.op == Op::Subtract) && !term.operands[1]->space)
        term.space = term.operands[0]->space;
    return std::make_shared<const Term>(std::move(term));
}

TermRef make(Op op, const NumberType& type, std::vector<TermRef> operands) {
    return make(Term{op, type, std::move(operands)});
}

TermRef constant(const NumberType& type, std::uint64_t bits) {
    return std::make_shared<const Term>(Term{.type = type, .bits = extended(type, bits)});
}

TermRef realConstant(const NumberType& type, double value) {
    return convert(constant(doubleNumber, std::bit_cast<std::uint64_t>(value)), type);
}

TermRef failing(const NumberType& type, std::string why, const TextRange& range) {
    return make({.op = Op::Fail, .type = type, .text = std::move(why), .range = range});
}

std::optional<std::uint64_t> constantIn(const TermRef& term) {
    return term->op == Op::Constant ? std::optional(term->bits) : std::nullopt;
}

TermRef operate(Op op, const TermRef& first, const TermRef& second) {
    const auto type = isComparison(op) ? boolNumber : first->type;
    return second ? make(op, type, {first, second}) : make(op, type, {first});
}

TermRef operate(Op op, const TermRef& first, std::uint64_t second) {
    const bool isShift = op == Op::ShiftLeft || op == Op::ShiftRight;
    return operate(op, first, convert(constant(sizeNumber, second), isShift ? unsignedNumber : first->type));
}

TermRef convert(const TermRef& term, const NumberType& type) {
    if (term->type == type)
        return term;
    if (smallFloatFormat(term->type))
        return convert(widenToFloat(term), type);
    if (smallFloatFormat(type))
        return narrowFromDouble(convert(term, doubleNumber), type);
    if (type == boolNumber)
        return operate(Op::NotEqual, term->type.size < 4 ? convert(term, intNumber) : term, std::uint64_t{0});
    return make(Op::Convert, type, {term});
}

TermRef bitcast(const TermRef& term, const NumberType& type) {
    if (term->op == Op::Bitcast)
        return bitcast(term->operands[0], type);
    return term->type == type ? term : make(Op::Bitcast, type, {term});
}

TermRef choose(const TermRef& test, const TermRef& yes, const TermRef& no) {
    return make(Op::Choice, yes->type, {test, yes, no});
}

TermRef both(const TermRef& first, const TermRef& second) {
    return choose(first, second, constant(boolNumber, 0));
}

TermRef either(const TermRef& first, const TermRef& second) {
    return choose(first, constant(boolNumber, 1), second);
}

TermRef opposite(const TermRef& test) {
    return choose(test, constant(boolNumber, 0), constant(boolNumber, 1));
}

std::pair<const Term*, std::uint64_t> splitAddress(const TermRef& address) {
    if (address->op == Op::Add && address->operands[1]->op == Op::Constant)
        return {address->operands[0].get(), address->operands[1]->bits};
    return {address.get(), 0};
}

NumberType unsignedOfSize(unsigned size) {
    return {NumberType::Kind::Unsigned, size};
}

} // namespace warpglass::expr
