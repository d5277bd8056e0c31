#include "probes/Compiler.h"

#include <utility>

namespace warpglass::probes {
namespace {

using Kind = Type::Kind;
using Width = Assembly::Width;

/// The type and location of an expression, before its value is loaded.
struct Operand {
    enum class Home { Register, Memory, Parameter };

    Type type;
    Home home = Home::Register;
    std::string name; ///< The register that holds the value or its generic address, or the parameter's symbol.
    std::uint64_t offset = 0;
    std::optional<BitField> bits;
};

Result<Operand> inRegister(const Result<Value>& value) {
    WG_CHECK(value);
    return Operand{.type = value->type, .name = value->name};
}

class Compiler {
public:
    Compiler(Assembly& code, const Scope& scope, const Constants& constants, std::string guard)
        : m_code(code), m_scope(scope), m_constants(constants), m_guard(std::move(guard)) {}

    Result<Value> value(const Node& node) {
        WG_TRY(found, operand(node));
        return read(found);
    }

private:
    Result<Operand> operand(const Node& node) {
        switch (node.kind) {
        case Node::Kind::Constant:
            return inRegister(
                Value{node.type, m_code.compute(widthOf(node.type), "ld.volatile.global" + registerSuffix(node.type),
                                                {at(m_constants.symbol, m_constants.offset + 8 * node.constant)})});
        case Node::Kind::Name:
            return named(node.text);
        case Node::Kind::Member:
            return member(node);
        case Node::Kind::Binary:
            return inRegister(binary(node));
        case Node::Kind::Choice:
            return inRegister(choice(node));
        case Node::Kind::Unary:
        case Node::Kind::Cast:
        case Node::Kind::Call:
            break;
        }
        WG_TRY(inner, operand(node.operands[0]));
        if (node.text == "&")
            return inRegister(addressOf(inner, inner.type));
        WG_TRY(argument, read(inner));
        if (node.text == "*")
            return pointee(argument);
        return inRegister(node.kind == Node::Kind::Cast   ? convert(m_code, argument, node.type)
                          : node.kind == Node::Kind::Call ? applyFunction(m_code, node.text, argument)
                                                          : applyUnary(m_code, node.text, argument));
    }

    Result<Value> valueWhere(const std::string& predicate, const Node& node) {
        const auto outer = std::exchange(m_guard, m_code.compute(Width::Predicate, "and.pred", {m_guard, predicate}));
        auto result = value(node);
        m_guard = outer;
        return result;
    }

    std::string opposite(const std::string& predicate) {
        return m_code.compute(Width::Predicate, "not.pred", {predicate});
    }

    Result<Value> binary(const Node& node) {
        WG_TRY(left, value(node.operands[0]));
        if (node.text != "&&" && node.text != "||") {
            WG_TRY(right, value(node.operands[1]));
            return applyBinary(m_code, node.text, left, right);
        }
        const bool needsBoth = node.text == "&&";
        const auto first = truthOf(m_code, left);
        WG_TRY(right, valueWhere(needsBoth ? first : opposite(first), node.operands[1]));
        return boolFrom(m_code, m_code.compute(Width::Predicate, needsBoth ? "and.pred" : "or.pred",
                                               {first, truthOf(m_code, right)}));
    }

    Result<Value> choice(const Node& node) {
        WG_TRY(test, value(node.operands[0]));
        const auto holds = truthOf(m_code, test);
        WG_TRY(first, valueWhere(holds, node.operands[1]));
        WG_TRY(second, valueWhere(opposite(holds), node.operands[2]));
        return choose(m_code, holds, first, second);
    }

    Result<Operand> named(const std::string& name) {
        if (const auto* local = m_scope.findLocal(name))
            return variable(*local);
        if (const auto* self = m_scope.findLocal("this")) {
            const auto type = typeOf(m_scope.dwarf(), *self);
            if (type.target && findMember(m_scope.dwarf(), *type.target, name)) {
                WG_TRY(pointer, value({.kind = Node::Kind::Name, .text = "this"}));
                WG_TRY(object, pointee(pointer));
                return memberOf(object, name);
            }
        }
        if (name == "warpSize")
            return inRegister(Value{intType, m_code.compute(Width::Word, "mov.b32", {"WARP_SZ"})});
        WG_TRY(global, m_scope.findGlobal(name));
        return variable(*global);
    }

    Result<Operand> variable(const Entry& entry) {
        WG_TRY(found, m_scope.locate(entry));
        const auto& location = found.location;
        Operand result{.type = found.type, .name = location.symbol, .offset = location.offset};
        if (found.constant) {
            WG_TRY(constant,
                   convert(m_code, {sizeType, m_code.compute(Width::Long, "mov.b64", {concat(*found.constant)})},
                           found.type));
            result.name = constant.name;
        } else if (found.space.empty()) {
            result.name = copyOf(found);
        } else if (found.space == "param") {
            result.home = Operand::Home::Parameter;
        } else {
            result.home = Operand::Home::Memory;
            result.name = m_code.compute(Width::Long, concat("cvta.", found.space, ".u64"), {location.symbol});
        }
        return referent(result);
    }

    /// Copies a variable from the program's register, in which the bits above a narrow value are undefined.
    std::string copyOf(const Variable& variable) {
        const auto& [type, name] = std::tie(variable.type, variable.location.registerName);
        if (variable.registerBits == 1)
            return boolFrom(m_code, name).name;
        const bool isWhole = type.size >= 4 && variable.registerBits == 8 * type.size;
        return m_code.compute(widthOf(type), isWhole ? "mov" + registerSuffix(type) : "cvt.s32" + memorySuffix(type),
                              {name});
    }

    Result<Operand> member(const Node& node) {
        static const std::map<std::string, std::string> builtIn{
            {"threadIdx", "%tid."}, {"blockIdx", "%ctaid."}, {"blockDim", "%ntid."}, {"gridDim", "%nctaid."}};
        const auto& owner = node.operands[0];
        if (owner.kind == Node::Kind::Name && builtIn.contains(owner.text)) {
            if (node.text != "x" && node.text != "y" && node.text != "z")
                return badInput(concat(owner.text, " has only x, y and z."));
            return inRegister(
                Value{unsignedType, m_code.compute(Width::Word, "mov.u32", {builtIn.at(owner.text) + node.text})});
        }
        WG_TRY(object, operand(owner));
        return memberOf(object, node.text);
    }

    Result<Operand> memberOf(const Operand& object, const std::string& name) {
        const auto found = findMember(m_scope.dwarf(), object.type, name);
        if (!found)
            return badInput(concat("There is no member “", name, "” that a probe can read."));
        if (found->type.isScalar() && found->offset % found->type.size != 0)
            return badInput(concat("“", name, "” is packed, so a probe cannot read it."));
        return referent({found->type, object.home, object.name, object.offset + found->offset, found->bits});
    }

    Result<Operand> referent(Operand operand) {
        if (operand.type.kind != Kind::Reference)
            return operand;
        operand.type.kind = Kind::Pointer;
        WG_TRY(pointer, read(operand));
        return pointee(pointer);
    }

    static Result<Operand> pointee(const Value& pointer) {
        if (pointer.type.kind != Kind::Pointer)
            return badInput("Only a pointer or an array has elements.");
        return Operand{.type = *pointer.type.target, .home = Operand::Home::Memory, .name = pointer.name};
    }

    Result<Value> addressOf(const Operand& operand, const Type& target) {
        if (operand.home != Operand::Home::Memory || operand.bits)
            return badInput("A probe cannot take the address of what is in a register, a parameter or a bit-field.");
        return Value{pointerTo(target), m_code.compute(Width::Long, "add.s64", {operand.name, concat(operand.offset)})};
    }

    Result<Value> read(const Operand& operand) {
        const auto& type = operand.type;
        if (type.kind == Kind::Array)
            return addressOf(operand, *type.target);
        if (!type.isScalar())
            return badInput("A probe can use only numbers and pointers; name a member of a struct.");
        if (operand.home == Operand::Home::Register)
            return Value{type, operand.name};
        const auto result = m_code.compute(widthOf(type), "mov" + registerSuffix(type), {"0"});
        m_code.emit((operand.home == Operand::Home::Parameter ? "ld.param" : "ld") + memorySuffix(type),
                    {result, at(operand.name, operand.offset)}, m_guard);
        if (!operand.bits)
            return Value{type, result};
        const auto extraction = concat("bfe.", type.kind == Kind::Signed ? "s" : "u", type.size == 8 ? 64 : 32);
        const Value field{type, m_code.compute(widthOf(type), extraction,
                                               {result, concat(operand.bits->shift), concat(operand.bits->width)})};
        return operand.bits->width < 32 ? convert(m_code, field, intType) : field;
    }

    Assembly& m_code;
    const Scope& m_scope;
    const Constants& m_constants;
    std::string m_guard;
};

} // namespace

Result<Value> compile(Assembly& code, const Scope& scope, const Node& expression, const Constants& constants,
                      const std::string& guard) {
    return Compiler(code, scope, constants, guard).value(expression);
}

} // namespace warpglass::probes
