#include "probes/Compiler.h"

#include "expr/Calculation.h"
#include "expr/Scope.h"

#include <utility>

namespace warpglass::probes {
namespace {

using expr::Op;
using expr::Term;
using expr::TermRef;
using Width = Assembly::Width;

Width widthOf(const NumberType& type) {
    return type.size == 8 ? Width::Long : Width::Word;
}

std::string bitsSuffix(const NumberType& type) {
    return type.size == 8 ? ".b64" : ".b32";
}

/// Returns the PTX type with which instructions operate on a number once it is in a register.
std::string operandSuffix(const NumberType& type) {
    return memorySuffix(type.size < 4 ? expr::intNumber : type);
}

std::string_view stateSpaceOf(MemorySpace space) {
    return space == MemorySpace::Constant ? "const" : space == MemorySpace::Parameter ? "param" : nameOf(space);
}

/// Returns the opcode of an operator that is one instruction.
std::string opcodeOf(Op op, const NumberType& type) {
    // Naming the rounding keeps ptxas from fusing a multiplication with an addition.
    static const std::map<Op, const char*> onFloats{{Op::Add, "add.rn"},         {Op::Subtract, "sub.rn"},
                                                    {Op::Multiply, "mul.rn"},    {Op::Divide, "div.rn"},
                                                    {Op::MultiplyAdd, "fma.rn"}, {Op::Sqrt, "sqrt.rn"}};
    static const std::map<Op, const char*> roundings{
        {Op::Floor, "rmi"}, {Op::Ceil, "rpi"}, {Op::Truncate, "rzi"}, {Op::RoundToEven, "rni"}};
    static const std::map<Op, const char*> onBits{
        {Op::And, "and"},       {Op::Or, "or"},         {Op::Xor, "xor"},          {Op::Not, "not"},
        {Op::ShiftLeft, "shl"}, {Op::PopCount, "popc"}, {Op::LeadingZeros, "clz"}, {Op::ReverseBits, "brev"}};
    static const std::map<Op, const char*> onAny{
        {Op::Add, "add"},    {Op::Subtract, "sub"},  {Op::Multiply, "mul.lo"}, {Op::MultiplyHigh, "mul.hi"},
        {Op::Divide, "div"}, {Op::Remainder, "rem"}, {Op::ShiftRight, "shr"},  {Op::Negate, "neg"},
        {Op::Min, "min"},    {Op::Max, "max"},       {Op::Abs, "abs"}};
    const auto suffix = operandSuffix(type);
    if (roundings.contains(op))
        return concat("cvt.", roundings.at(op), suffix, suffix);
    if (onBits.contains(op))
        return onBits.at(op) + bitsSuffix(type);
    if (op == Op::Negate && !isFloat(type))
        return concat("neg.s", 8 * type.size);
    if (op == Op::Abs && type.kind == NumberType::Kind::Unsigned)
        return "mov" + suffix;
    return (onFloats.contains(op) && (isFloat(type) || !onAny.contains(op)) ? onFloats : onAny).at(op) + suffix;
}

class Compiler {
public:
    Compiler(Assembly& code, const Constants& constants, std::string guard)
        : m_code(code), m_constants(constants), m_guard(std::move(guard)) {}

    Result<std::string> value(const TermRef& term) {
        if (const auto known = m_known.find(term.get()); known != m_known.end())
            return known->second;
        constexpr int mostTerms = 20'000;
        if (++m_terms > mostTerms)
            return badInput("The expression needs too much code.");
        WG_TRY(name, emit(*term));
        return m_known[term.get()] = name;
    }

    const std::string& hasNone() const { return m_hasNone; }

private:
    std::string compute(const NumberType& type, const std::string& opcode, Assembly::Operands sources) {
        return m_code.compute(widthOf(type), opcode, std::move(sources));
    }

    Result<std::string> emit(const Term& term) {
        const auto& type = term.type;
        switch (term.op) {
        case Op::Constant:
            return compute(type, "mov" + bitsSuffix(type),
                           {toHex(expr::extended(expr::unsignedOfSize(type.size == 8 ? 8 : 4), term.bits))});
        case Op::Literal:
            return compute(type, "ld.volatile.global" + bitsSuffix(type),
                           {at(m_constants.symbol, m_constants.offset + 8 * term.index)});
        case Op::Coordinate:
            return coordinate(term.text);
        case Op::Value:
        case Op::Address:
            return variable(term);
        case Op::Fail:
            m_hasNone = m_hasNone.empty() ? m_guard : m_code.compute(Width::Predicate, "or.pred", {m_hasNone, m_guard});
            return compute(type, "mov" + bitsSuffix(type), {"0"});
        case Op::Load:
            return load(term);
        case Op::DynamicSharedSize:
            return compute(type, "cvt.u64.u32", {m_code.compute(Width::Word, "mov.u32", {"%dynamic_smem_size"})});
        case Op::InSpace:
        case Op::ToOffset:
            return betweenSpaces(term);
        case Op::Choice:
            return choice(term);
        default:
            return expr::isCalculated(term.op)
                       ? calculation(term)
                       : badInput("A probe cannot use the address of a value that exists only in the expression.");
        }
    }

    std::string coordinate(std::string_view name) {
        const auto* special = name.starts_with("threadIdx")  ? "%tid"
                              : name.starts_with("blockIdx") ? "%ctaid"
                              : name.starts_with("blockDim") ? "%ntid"
                                                             : "%nctaid";
        return m_code.compute(Width::Word, "mov.u32", {concat(special, name.substr(name.find('.')))});
    }

    static Error withoutAddress(const Term& term) {
        return expr::errorAt(term.range,
                             "A probe cannot take the address of a parameter, or index an array in one by a variable.");
    }

    Result<std::string> variable(const Term& term) {
        const auto& symbol = *term.symbol;
        if (symbol.problem)
            return expr::errorAt(term.range, symbol.problem->message);
        if (symbol.space == MemorySpace::Parameter)
            return withoutAddress(term);
        if (term.op == Op::Address) {
            const auto base =
                compute(term.type, concat("cvta.", stateSpaceOf(*symbol.space), ".u64"), {symbol.locator});
            return symbol.bits == 0 ? base : compute(term.type, "add.s64", {base, concat(symbol.bits)});
        }
        if (symbol.registerBits == 1)
            return compute(term.type, "selp.b32", {"1", "0", symbol.locator});
        // In the program's register, the bits above a narrow value are undefined.
        const bool isWhole = term.type.size >= 4 && symbol.registerBits == 8 * term.type.size;
        return compute(term.type, isWhole ? "mov" + bitsSuffix(term.type) : "cvt.s32" + memorySuffix(term.type),
                       {symbol.locator});
    }

    Result<std::string> load(const Term& term) {
        const auto result = compute(term.type, "mov" + bitsSuffix(term.type), {"0"});
        if (term.operands[0]->space == MemorySpace::Parameter) {
            WG_TRY(place, inParameter(term.operands[0]));
            m_code.emit("ld.param" + memorySuffix(term.type), {result, place}, m_guard);
            return result;
        }
        WG_TRY(address, value(term.operands[0]));
        // Once a part of the expression has failed, the address may be anything.
        const auto guard = m_hasNone.empty()
                               ? m_guard
                               : m_code.compute(Width::Predicate, "and.pred",
                                                {m_guard, m_code.compute(Width::Predicate, "not.pred", {m_hasNone})});
        m_code.emit("ld" + memorySuffix(term.type), {result, at(address)}, guard);
        return result;
    }

    /// Returns the operand that reads at an address in a parameter. Only a kernel's can be indexed.
    Result<std::string> inParameter(const TermRef& address) {
        std::uint64_t offset = 0;
        std::string index;
        const Term* base = address.get();
        for (; base->op == Op::Add; base = base->operands[0].get()) {
            const auto number = expr::constantIn(base->operands[1]);
            offset += number.value_or(0);
            WG_TRY(more, number ? index : value(base->operands[1]));
            index = number || index.empty() ? more : m_code.compute(Width::Long, "add.s64", {index, more});
        }
        if (base->op != Op::Address || base->symbol->problem || (!index.empty() && !base->symbol->isIndexable))
            return base->symbol && base->symbol->problem ? expr::errorAt(base->range, base->symbol->problem->message)
                                                         : withoutAddress(*base);
        const auto& symbol = base->symbol->locator;
        return at(index.empty() ? symbol
                                : m_code.compute(Width::Long, "add.s64",
                                                 {m_code.compute(Width::Long, "mov.u64", {symbol}), index}),
                  base->symbol->bits + offset);
    }

    Result<std::string> betweenSpaces(const Term& term) {
        WG_TRY(address, value(term.operands[0]));
        const auto space = *(term.op == Op::InSpace ? term.space : term.operands[0]->space);
        if (space == MemorySpace::Parameter)
            return withoutAddress(term);
        if (!followsFocus(space))
            return address;
        if (term.op == Op::InSpace)
            address = compute(term.type, "and.b64", {address, concat(windowSize - 1)});
        return compute(term.type, concat(term.op == Op::InSpace ? "cvta." : "cvta.to.", stateSpaceOf(space), ".u64"),
                       {address});
    }

    /// What is computed for some threads only is forgotten afterwards, as the others have no value for it.
    Result<std::string> valueWhere(const std::string& predicate, const TermRef& term) {
        if (term->op == Op::Constant)
            return value(term);
        const auto known = m_known;
        const auto outer = std::exchange(m_guard, m_code.compute(Width::Predicate, "and.pred", {m_guard, predicate}));
        auto result = value(term);
        m_guard = outer;
        m_known = known;
        return result;
    }

    Result<std::string> choice(const Term& term) {
        WG_TRY(test, value(term.operands[0]));
        const auto holds = m_code.compute(Width::Predicate, "setp.ne.s32", {test, "0"});
        WG_TRY(yes, valueWhere(holds, term.operands[1]));
        WG_TRY(no, valueWhere(m_code.compute(Width::Predicate, "not.pred", {holds}), term.operands[2]));
        return compute(term.type, "selp" + bitsSuffix(term.type), {yes, no, holds});
    }

    std::string converted(std::string name, const NumberType& from, const NumberType& type) {
        if (isFloat(from) != isFloat(type) || widthOf(from) != widthOf(type)) {
            const auto* rounding = isFloat(from) && !isFloat(type)                       ? ".rzi"
                                   : isFloat(type) && (!isFloat(from) || type.size == 4) ? ".rn"
                                                                                         : "";
            const bool isSmallUnsigned = type.size < 4 && type.kind == NumberType::Kind::Unsigned;
            name = compute(type,
                           concat("cvt", rounding, isSmallUnsigned ? ".u32" : operandSuffix(type), operandSuffix(from)),
                           {name});
        }
        return type.size < 4 ? compute(type, "cvt.s32" + memorySuffix(type), {name}) : name;
    }

    Result<std::string> calculation(const Term& term) {
        Assembly::Operands sources;
        for (const auto& operand : term.operands) {
            WG_TRY(name, value(operand));
            sources.push_back(name);
        }
        const auto& from = term.operands[0]->type;
        if (term.op == Op::Bitcast)
            return term.type.size < 4 ? compute(term.type, "cvt.s32" + memorySuffix(term.type), sources) : sources[0];
        if (term.op == Op::Convert)
            return converted(sources[0], from, term.type);
        if (expr::isComparison(term.op)) {
            // Of all comparisons only `!=` is true for a NaN, so that one uses the unordered form.
            const auto* test = term.op == Op::Equal         ? "eq"
                               : term.op == Op::Less        ? "lt"
                               : term.op == Op::LessOrEqual ? "le"
                               : isFloat(from)              ? "neu"
                                                            : "ne";
            return compute(
                term.type, "selp.b32",
                {"1", "0", m_code.compute(Width::Predicate, concat("setp.", test, operandSuffix(from)), sources)});
        }
        if (term.op == Op::PopCount || term.op == Op::LeadingZeros)
            return converted(m_code.compute(Width::Word, opcodeOf(term.op, from), sources), expr::unsignedNumber,
                             term.type);
        return compute(term.type, opcodeOf(term.op, from), sources);
    }

    Assembly& m_code;
    const Constants& m_constants;
    std::string m_guard;
    std::string m_hasNone;
    std::map<const Term*, std::string> m_known;
    int m_terms = 0;
};

} // namespace

std::string memorySuffix(const NumberType& type) {
    return concat(isFloat(type) && type.size >= 4         ? ".f"
                  : type.kind == NumberType::Kind::Signed ? ".s"
                                                          : ".u",
                  8 * type.size);
}

Result<Compiled> compile(Assembly& code, const expr::TermRef& term, const Constants& constants,
                         const std::string& guard) {
    Compiler compiler(code, constants, guard);
    WG_TRY(value, compiler.value(term));
    return Compiled{value, compiler.hasNone()};
}

} // namespace warpglass::probes
