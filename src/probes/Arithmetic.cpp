#include "probes/Arithmetic.h"

namespace warpglass::probes {
namespace {

using Kind = Type::Kind;
using Width = Assembly::Width;

Type promoted(const Type& type) {
    return type.isInteger() && type.size < 4 ? intType : type;
}

/// Returns the PTX type with which instructions operate on such a value once it is in a register.
std::string suffixOf(const Type& type) {
    return memorySuffix(promoted(type));
}

Type commonType(const Type& first, const Type& second) {
    const auto rank = [](const Type& type) {
        return std::tuple(type.kind == Kind::Pointer, type.kind == Kind::Float, type.size, type.kind == Kind::Unsigned);
    };
    return promoted(rank(promoted(first)) < rank(promoted(second)) ? second : first);
}

Value compute(Assembly& code, const Type& type, const std::string& opcode, Assembly::Operands sources) {
    return {type, code.compute(widthOf(type), opcode, std::move(sources))};
}

Error typeMismatch(std::string_view sign) {
    return badInput(concat("“", sign, "” does not apply to values of these types."));
}

Result<Value> compare(Assembly& code, std::string_view sign, std::string_view test, const Value& left,
                      const Value& right) {
    const auto type = commonType(left.type, right.type);
    const auto first = convert(code, left, type);
    const auto second = convert(code, right, type);
    if (!first || !second)
        return typeMismatch(sign);
    // Of all comparisons only `!=` is true for a NaN, so that one uses the unordered form.
    const auto opcode = concat("setp.", test, type.kind == Kind::Float && test == "ne" ? "u" : "", suffixOf(type));
    return boolFrom(code, code.compute(Width::Predicate, opcode, {first->name, second->name}));
}

Result<Value> applyToPointer(Assembly& code, std::string_view sign, const Value& pointer, const Value& other) {
    const auto step = concat(pointer.type.target->size);
    if (pointer.type.target->size == 0)
        return badInput("The size of what the pointer points to is not known.");
    if (sign == "-" && other.type.kind == Kind::Pointer && other.type.target->size == pointer.type.target->size) {
        const auto bytes = code.compute(Width::Long, "sub.s64", {pointer.name, other.name});
        return compute(code, longType, "div.s64", {bytes, step});
    }
    if ((sign != "+" && sign != "-") || !other.type.isInteger())
        return typeMismatch(sign);
    WG_TRY(index, convert(code, other, longType));
    return compute(code, pointer.type, "mad.lo.s64", {index.name, sign == "-" ? "-" + step : step, pointer.name});
}

Result<Value> shift(Assembly& code, std::string_view sign, const Value& left, const Value& right) {
    if (!left.type.isInteger() || !right.type.isInteger())
        return typeMismatch(sign);
    WG_TRY(count, convert(code, right, unsignedType));
    const auto type = promoted(left.type);
    return compute(code, type, sign == "<<" ? "shl" + registerSuffix(type) : "shr" + suffixOf(type),
                   {left.name, count.name});
}

} // namespace

Width widthOf(const Type& type) {
    return type.size == 8 ? Width::Long : Width::Word;
}

std::string registerSuffix(const Type& type) {
    return type.size == 8 ? ".b64" : ".b32";
}

std::string memorySuffix(const Type& type) {
    return concat(type.kind == Kind::Float ? ".f" : type.kind == Kind::Signed ? ".s" : ".u", 8 * type.size);
}

std::string truthOf(Assembly& code, const Value& value) {
    const bool isFloat = value.type.kind == Kind::Float;
    return code.compute(Width::Predicate, (isFloat ? "setp.neu" : "setp.ne") + suffixOf(value.type),
                        {value.name, isFloat ? "0.0" : "0"});
}

Value boolFrom(Assembly& code, const std::string& predicate) {
    return compute(code, boolType, "selp.b32", {"1", "0", predicate});
}

Result<Value> convert(Assembly& code, const Value& value, const Type& type) {
    const bool fromFloat = value.type.kind == Kind::Float;
    const bool toFloat = type.kind == Kind::Float;
    if (!type.isScalar() || (fromFloat && type.kind == Kind::Pointer) || (toFloat && value.type.kind == Kind::Pointer))
        return badInput("A value cannot be converted to that type.");
    if (type.kind == Kind::Bool)
        return boolFrom(code, truthOf(code, value));
    auto name = value.name;
    if (fromFloat != toFloat || widthOf(type) != widthOf(value.type)) {
        const auto* rounding = fromFloat && !toFloat ? ".rzi" : toFloat && (!fromFloat || type.size == 4) ? ".rn" : "";
        name = code.compute(widthOf(type), concat("cvt", rounding, suffixOf(type), suffixOf(value.type)), {name});
    }
    if (type.size < 4)
        name = code.compute(Width::Word, "cvt.s32" + memorySuffix(type), {name});
    return Value{type, name};
}

Result<Value> applyUnary(Assembly& code, std::string_view sign, const Value& value) {
    if (sign == "!")
        return compute(code, boolType, "selp.b32", {"0", "1", truthOf(code, value)});
    if (sign == "~" ? !value.type.isInteger() : !value.type.isNumber())
        return typeMismatch(sign);
    const auto type = promoted(value.type);
    if (sign == "+")
        return Value{type, value.name};
    const auto negation = type.kind == Kind::Float ? "neg" + suffixOf(type) : concat("neg.s", 8 * type.size);
    return compute(code, type, sign == "~" ? "not" + registerSuffix(type) : negation, {value.name});
}

Result<Value> applyBinary(Assembly& code, std::string_view sign, const Value& left, const Value& right) {
    using Names = std::map<std::string_view, std::string>;
    static const Names tests{{"==", "eq"}, {"!=", "ne"}, {"<", "lt"}, {"<=", "le"}, {">", "gt"}, {">=", "ge"}};
    static const Names onBits{{"&", "and"}, {"|", "or"}, {"^", "xor"}};
    static const Names onIntegers{{"+", "add"}, {"-", "sub"}, {"*", "mul.lo"}, {"/", "div"}, {"%", "rem"}};
    // Naming the rounding keeps ptxas from fusing a multiplication with an addition.
    static const Names onFloats{{"+", "add.rn"}, {"-", "sub.rn"}, {"*", "mul.rn"}, {"/", "div.rn"}};
    if (tests.contains(sign))
        return compare(code, sign, tests.at(sign), left, right);
    if (sign == "<<" || sign == ">>")
        return shift(code, sign, left, right);
    if (left.type.kind == Kind::Pointer)
        return applyToPointer(code, sign, left, right);
    if (right.type.kind == Kind::Pointer)
        return sign == "+" ? applyToPointer(code, sign, right, left) : typeMismatch(sign);
    const auto type = commonType(left.type, right.type);
    const auto& names = type.kind == Kind::Float ? onFloats : onBits.contains(sign) ? onBits : onIntegers;
    if (!names.contains(sign))
        return typeMismatch(sign);
    WG_TRY(first, convert(code, left, type));
    WG_TRY(second, convert(code, right, type));
    return compute(code, type, names.at(sign) + (&names == &onBits ? registerSuffix(type) : suffixOf(type)),
                   {first.name, second.name});
}

Result<Value> applyFunction(Assembly& code, std::string_view name, const Value& value) {
    if (!value.type.isNumber())
        return typeMismatch(name);
    if (name == "abs" && value.type.isInteger()) {
        const auto type = promoted(value.type);
        return type.kind == Kind::Unsigned ? value : compute(code, type, "abs" + suffixOf(type), {value.name});
    }
    WG_TRY(real, convert(code, value, name == "fabsf" ? floatType : value.type.isInteger() ? doubleType : value.type));
    if (!name.starts_with("is"))
        return compute(code, real.type, "abs" + suffixOf(real.type), {real.name});
    const auto* test = name == "isnan" ? "notanumber" : name == "isinf" ? "infinite" : "finite";
    return boolFrom(code, code.compute(Width::Predicate, concat("testp.", test, suffixOf(real.type)), {real.name}));
}

Result<Value> choose(Assembly& code, const std::string& predicate, const Value& first, const Value& second) {
    const bool areAlike = first.type.isLike(second.type);
    const bool firstIsNull = first.type.kind == Kind::Pointer && first.type.target->size == 0;
    const auto type = !areAlike ? commonType(first.type, second.type) : firstIsNull ? second.type : first.type;
    WG_TRY(yes, convert(code, first, type));
    WG_TRY(no, convert(code, second, type));
    return compute(code, type, "selp" + registerSuffix(type), {yes.name, no.name, predicate});
}

} // namespace warpglass::probes
