#include "expr/Operators.h"

#include "base/Text.h"

#include <tuple>

namespace warpglass::expr {
namespace {

bool isPointer(const Object& object) {
    return object.type->kind == Type::Kind::Pointer;
}

Error mismatch(std::string_view sign, const Object& left, const Object* right = nullptr) {
    return badInput(concat("“", sign, "” does not apply to ", spellingOf(*left.type),
                           right ? " and " + spellingOf(*right->type) : "", "."));
}

/// Arithmetic on two halves gives a half, as it does in CUDA.
Object resultOf(const TermRef& value, const Object& left, const Object& right) {
    const auto& number = left.type->number;
    const bool staysSmall = isFloat(number) && number.size == 2 && number == right.type->number;
    return valueObject(staysSmall ? convert(value, number) : value);
}

TermRef compare(std::string_view sign, const TermRef& left, const TermRef& right) {
    const auto type = commonType(left->type, right->type);
    const bool isSwapped = sign.starts_with('>');
    const auto op = sign == "=="       ? Op::Equal
                    : sign == "!="     ? Op::NotEqual
                    : sign.size() == 1 ? Op::Less
                                       : Op::LessOrEqual;
    return operate(op, convert(isSwapped ? right : left, type), convert(isSwapped ? left : right, type));
}

Result<Object> applyToPointer(std::string_view sign, const Object& pointer, const Object& other) {
    const auto element = completed(pointer.type->target);
    const auto& target = *element;
    const auto step = target.kind == Type::Kind::Void ? 1 : target.size;
    if (step == 0)
        return badInput(concat("The size of ", spellingOf(target), " is not known."));
    if (sign == "-" && isPointer(other) && completed(other.type->target)->size == target.size)
        return valueObject(
            operate(Op::Divide, convert(operate(Op::Subtract, pointer.value, other.value), longNumber), step));
    if ((sign != "+" && sign != "-") || !other.type->isInteger())
        return mismatch(sign, pointer, &other);
    const auto bytes = operate(Op::Multiply, convert(other.value, sizeNumber), sign == "-" ? 0 - step : step);
    return valueObject(pointerTo(pointer.type->target), operate(Op::Add, pointer.value, bytes));
}

} // namespace

NumberType promoted(const NumberType& type) {
    return type.size >= 4 ? type : isFloat(type) ? floatNumber : intNumber;
}

NumberType commonType(const NumberType& first, const NumberType& second) {
    const auto rank = [](const NumberType& type) {
        return std::tuple(isFloat(type), type.size, type.kind == NumberType::Kind::Unsigned);
    };
    return promoted(rank(promoted(first)) < rank(promoted(second)) ? second : first);
}

TermRef numberOfPointer(const TermRef& pointer) {
    return pointer->space && followsFocus(*pointer->space) ? make(Op::ToOffset, sizeNumber, {pointer}) : pointer;
}

Result<Object> convertTo(const Object& value, const TypeRef& type) {
    const bool toPointer = type->kind == Type::Kind::Pointer;
    if (!type->isScalar() || (toPointer && isFloat(value.type->number)) || (isPointer(value) && isFloat(type->number)))
        return badInput(concat(spellingOf(*value.type), " cannot be converted to ", spellingOf(*type), "."));
    const bool isNumbered = isPointer(value) && !toPointer && type->number != boolNumber;
    return valueObject(type, convert(isNumbered ? numberOfPointer(value.value) : value.value, type->number));
}

Result<Object> applyUnary(std::string_view sign, const Object& value) {
    if (sign == "!")
        return valueObject(opposite(convert(value.value, boolNumber)));
    if (sign == "~" ? !value.type->isInteger() : !value.type->isArithmetic())
        return mismatch(sign, value);
    const auto number = convert(value.value, promoted(value.type->number));
    return resultOf(sign == "+" ? number : operate(sign == "~" ? Op::Not : Op::Negate, number), value, value);
}

Result<Object> applyBinary(std::string_view sign, const Object& left, const Object& right) {
    static const std::map<std::string_view, Op> operators{
        {"+", Op::Add}, {"-", Op::Subtract}, {"*", Op::Multiply}, {"/", Op::Divide},     {"%", Op::Remainder},
        {"&", Op::And}, {"|", Op::Or},       {"^", Op::Xor},      {"<<", Op::ShiftLeft}, {">>", Op::ShiftRight}};
    if (sign == "&&" || sign == "||")
        return valueObject(
            (sign == "&&" ? both : either)(convert(left.value, boolNumber), convert(right.value, boolNumber)));
    const bool hasFloat = isFloat(left.type->number) || isFloat(right.type->number);
    const bool hasPointer = isPointer(left) || isPointer(right);
    const auto found = operators.find(sign);
    if (found == operators.end())
        return hasFloat && hasPointer ? mismatch(sign, left, &right)
                                      : Result(valueObject(compare(sign, left.value, right.value)));
    if (isPointer(left))
        return applyToPointer(sign, left, right);
    if (isPointer(right))
        return sign == "+" ? applyToPointer(sign, right, left) : mismatch(sign, left, &right);
    const auto op = found->second;
    if (hasFloat && !contains("+-*/", sign))
        return mismatch(sign, left, &right);
    if (op == Op::ShiftLeft || op == Op::ShiftRight)
        return valueObject(
            operate(op, convert(left.value, promoted(left.type->number)), convert(right.value, unsignedNumber)));
    const auto type = commonType(left.type->number, right.type->number);
    const auto result = make({.op = op,
                              .type = type,
                              .operands = {convert(left.value, type), convert(right.value, type)},
                              .range = right.range});
    return resultOf(result, left, right);
}

Result<Object> applyChoice(const Object& test, const Object& yes, const Object& no) {
    const bool isFirstVague = !isPointer(yes) || yes.type->target->kind == Type::Kind::Void;
    const auto type = isPointer(no) && isFirstVague ? no.type
                      : isPointer(yes) || yes.type->number == no.type->number
                          ? yes.type
                          : numberType(commonType(yes.type->number, no.type->number));
    WG_TRY(first, convertTo(yes, type));
    WG_TRY(second, convertTo(no, type));
    return valueObject(type, choose(convert(test.value, boolNumber), first.value, second.value));
}

} // namespace warpglass::expr
