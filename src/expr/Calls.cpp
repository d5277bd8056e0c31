#include "expr/Calls.h"

#include "base/Text.h"
#include "expr/Functions.h"
#include "expr/Library.h"
#include "expr/Operators.h"
#include "expr/Tensor.h"

#include <algorithm>

namespace warpglass::expr {
namespace {

using Objects = std::vector<Object>;
using Found = Result<std::optional<Object>>;

Found found(Result<Object> object) {
    WG_CHECK(object);
    return std::optional(std::move(*object));
}

Result<TermRef> positionIn(Semantics& semantics, const Object& index) {
    WG_TRY(value, semantics.valueOf(index));
    if (!value.type->isInteger())
        return errorAt(index.range, "An index must be a whole number.");
    return convert(value.value, sizeNumber);
}

Object elementOf(const Sequence& sequence, const TermRef& position, const TextRange& range) {
    const auto beyond = failing(sizeNumber, "The container has no element at that position.", range);
    return sequence.at(choose(operate(Op::Less, position, sequence.length), position, beyond));
}

/// Returns the address of the element that has a key, or 0.
Result<TermRef> addressOfKey(Semantics& semantics, const Sequence& sequence, const Object& key) {
    std::optional<Error> problem;
    const auto address = sequence.find([&](const Object& element) {
        const auto own = sequence.isMap ? semantics.member(element, "first") : element;
        const auto isEqual = own ? semantics.binary("==", *own, key) : own;
        problem = isEqual ? std::nullopt : std::optional(errorAt(key.range, isEqual.error().message));
        return isEqual ? isEqual->value : constant(boolNumber, 0);
    });
    return problem ? *problem : Result(address);
}

Found callOnSequence(Semantics& semantics, const Sequence& sequence, std::string_view name, const Objects& arguments,
                     const TextRange& range) {
    const auto& length = sequence.length;
    if (arguments.empty()) {
        if (name == "size" || name == "length" || name == "empty")
            return found(valueObject(name == "empty" ? opposite(convert(length, boolNumber)) : length));
        if ((name == "data" || name == "c_str") && sequence.data)
            return found(valueObject(pointerTo(sequence.element), sequence.data));
        if (name == "front" || name == "back")
            return found(elementOf(
                sequence, name == "front" ? constant(sizeNumber, 0) : operate(Op::Subtract, length, 1), range));
    }
    const bool isSubscript = name == "operator[]" || name == "at";
    if (arguments.size() != 1)
        return std::optional<Object>();
    if (name == "nth" || (isSubscript && !sequence.isMap)) {
        WG_TRY(position, positionIn(semantics, arguments[0]));
        // A kernel's own subscript is not checked either, and a check would keep it from being captured.
        const bool isChecked = !semantics.scope().isOnGpu();
        return found(isChecked ? elementOf(sequence, position, arguments[0].range) : sequence.at(position));
    }
    if (!sequence.find || (!isSubscript && name != "contains"))
        return std::optional<Object>();
    WG_TRY(address, addressOfKey(semantics, sequence, arguments[0]));
    if (name == "contains")
        return found(valueObject(convert(address, boolNumber)));
    const auto missing = failing(sizeNumber, "The map has no such key.", arguments[0].range);
    return found(
        semantics.member(objectAt(sequence.element, choose(convert(address, boolNumber), address, missing)), "second"));
}

Found callOnTensor(Semantics& semantics, const Tensor& tensor, std::string_view name, const Objects& arguments) {
    const auto& axes = name.starts_with("size") ? tensor.sizes : tensor.strides;
    if ((name == "size" || name == "stride") && arguments.size() == 1) {
        WG_TRY(axis, positionIn(semantics, arguments[0]));
        const auto isFromEnd = operate(Op::Less, convert(axis, longNumber), std::uint64_t{0});
        const auto index = choose(isFromEnd, operate(Op::Add, axis, axes.length), axis);
        const auto beyond = failing(sizeNumber, "The tensor has no such dimension.", arguments[0].range);
        const auto offset = operate(Op::Multiply, choose(operate(Op::Less, index, axes.length), index, beyond), 8);
        return found(objectAt(axes.type->target, operate(Op::Add, axes.address, offset)));
    }
    const std::map<std::string_view, Object> results{
        {"sizes", axes},
        {"strides", axes},
        {"dim", valueObject(convert(axes.length, longNumber))},
        {"numel", valueObject(tensor.elements)},
        {"defined", valueObject(tensor.isDefined)},
        {"is_cuda", valueObject(operate(Op::Equal, convert(tensor.deviceType, intNumber), 1))},
        {"data_ptr", valueObject(pointerTo(voidType()), tensor.data)}};
    const auto result = arguments.empty() ? results.find(name) : results.end();
    return result == results.end() ? std::nullopt : std::optional(result->second);
}

Found callOnLibraryType(Semantics& semantics, const Object& owner, std::string_view name, const Objects& arguments) {
    if (const auto sequence = sequenceIn(owner, semantics.temporaries()))
        return callOnSequence(semantics, *sequence, name, arguments, owner.range);
    if (const auto tensor = tensorIn(owner, semantics.temporaries()))
        return callOnTensor(semantics, *tensor, name, arguments);
    const auto holder = holderIn(owner, semantics.temporaries());
    if (holder && holder->kind == Holder::Kind::Pointer && name == "operator[]" && arguments.size() == 1)
        return found(subscript(semantics, holder->content, arguments[0]));
    if (!holder || !arguments.empty())
        return std::optional<Object>();
    if (name == (holder->kind == Holder::Kind::Pointer ? "get" : "load") && !holder->hasValue)
        return found(holder->content);
    if (name == "use_count" && holder->useCount)
        return found(valueObject(holder->useCount));
    if (holder->hasValue && (name == "has_value" || name == "value"))
        return found(name == "value" ? semantics.unary("*", owner) : valueObject(holder->hasValue));
    return std::optional<Object>();
}

/// Counts the arguments that need a conversion. Returns nothing if one cannot be passed at all.
std::optional<int> conversionsFor(const Callee& callee, const Objects& arguments) {
    if (callee.parameters.size() != arguments.size())
        return std::nullopt;
    int conversions = 0;
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        const auto& declared = callee.parameters[index];
        const auto& wanted = *(declared->kind == Type::Kind::Reference ? declared->target : declared);
        const auto& given = *arguments[index].type;
        const bool fits = wanted.isArithmetic() ? given.isArithmetic()
                          : wanted.target       ? given.target && (isSameType(*given.target, *wanted.target) ||
                                                             given.target->size == 0 || wanted.target->size == 0)
                                                : offsetOfBase(given, wanted).has_value();
        if (!fits)
            return std::nullopt;
        conversions += !wanted.isArithmetic() || wanted.number == given.number ? 0
                       : wanted.number == promoted(given.number)               ? 1
                                                                               : 2;
    }
    return conversions;
}

Result<Object> passed(Semantics& semantics, const Object& argument, const TypeRef& parameter) {
    const bool isReference = parameter->kind == Type::Kind::Reference;
    const auto wanted = isReference ? parameter->target : parameter;
    auto object = argument;
    if (!wanted->isScalar() && object.address) {
        object = objectAt(wanted, operate(Op::Add, object.address, offsetOfBase(*argument.type, *wanted).value_or(0)));
    } else if (!isReference || !object.address || object.bits || object.type->number != wanted->number ||
               !object.type->isScalar()) {
        WG_TRY(value, semantics.cast(argument, wanted, std::nullopt, false));
        if (!isReference)
            return std::move(value);
        object = objectAt(wanted, semantics.temporaries().create());
        semantics.temporaries().store(object.address, value.value);
    }
    return isReference ? valueObject(pointerTo(wanted), object.address) : object;
}

/// Picks the overload that needs the fewest conversions, and works out its result.
Result<Object> callBest(Semantics& semantics, const std::vector<Callee>& callees, const Object* owner,
                        const Objects& arguments) {
    std::multimap<int, const Callee*> viable;
    for (const auto& callee : callees) {
        if (const auto conversions = conversionsFor(callee, arguments))
            viable.emplace(*conversions, &callee);
    }
    const auto& name = callees.front().name;
    if (viable.empty())
        return badInput(concat("The module has no “", name, "” that takes such arguments."));
    const auto& best = *viable.begin()->second;
    // A class may have the same accessor for constant objects and for others, and those give the same element.
    const auto isRival = [&](const auto& each) {
        return each.first == viable.begin()->first && each.second->name != best.name;
    };
    if (const auto rival = std::ranges::find_if(viable, isRival); rival != viable.end())
        return badInput(concat("The call is ambiguous between ", best.name, " and ", rival->second->name, "."));
    Objects actual;
    if (owner != nullptr)
        actual.push_back(valueObject(pointerTo(best.owner),
                                     operate(Op::Add, owner->address, *offsetOfBase(*owner->type, *best.owner))));
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        WG_TRY(argument, passed(semantics, arguments[index], best.parameters[index]));
        actual.push_back(std::move(argument));
    }
    return best.expand(actual, semantics.temporaries());
}

/// Whether the name is that of a math function whose result IEEE 754 does not fix, such as `exp`, `expf` or `__expf`.
bool isInexactMath(std::string_view name) {
    const auto isListed = [](std::string_view each) {
        return isAnyOf(each, {"exp",  "exp2",  "exp10", "expm1", "log",  "log2", "log10", "log1p",
                              "pow",  "cbrt",  "rsqrt", "sin",   "cos",  "tan",  "asin",  "acos",
                              "atan", "atan2", "sinh",  "cosh",  "tanh", "erf",  "erfc"});
    };
    name.remove_prefix(name.starts_with("__") ? 2 : 0);
    return isListed(name) || (name.ends_with('f') && isListed(name.substr(0, name.size() - 1)));
}

Error notHeld(const Semantics& semantics, std::string_view name) {
    if (!semantics.scope().isOnGpu())
        return badInput(concat("“", name, "” cannot be called, as Warpglass runs nothing in the program."));
    if (isInexactMath(simpleName(std::string(name))))
        return badInput(concat("“", name,
                               "” cannot be called, because Warpglass's result could differ from the GPU's in "
                               "the last bits. Watch its argument, or the variable that receives its result."));
    return badInput(concat("“", name,
                           "” cannot be called. It is not a function that Warpglass knows, and the module has no code "
                           "for it. A function that is never used, or always inlined, has none."));
}

} // namespace

Result<Object> callFunction(Semantics& semantics, const std::string& name, const std::vector<Object>& arguments) {
    semantics.leavePlainC();
    if (isBuiltInFunction(name) && std::ranges::all_of(arguments, [&](const Object& each) {
            return each.type->isArithmetic() || holderIn(each, semantics.temporaries());
        })) {
        std::vector<TermRef> values;
        for (const auto& argument : arguments) {
            WG_TRY(value, semantics.valueOf(argument));
            values.push_back(value.value);
        }
        WG_TRY(result, callBuiltIn(name, values));
        return valueObject(result);
    }
    const auto pair = arguments.size() == 1 ? pairedIn(*arguments[0].type) : nullptr;
    if (pair && startsWithAny(name, {"__low2", "__high2"}) &&
        (name.ends_with("2float") || name.ends_with(nameOf({pair->number})))) {
        WG_TRY(half, semantics.member(arguments[0], name.starts_with("__low") ? "x" : "y"));
        return name.ends_with("float") ? semantics.cast(half, numberType(floatNumber), std::nullopt, false) : half;
    }
    auto callees = semantics.scope().findFunctions(simpleName(name));
    const auto written = name.starts_with("::") ? name : "::" + name;
    std::erase_if(callees, [&](const Callee& each) {
        auto full = "::" + each.name;
        std::erase(full, ' ');
        return each.owner || (name != simpleName(name) && !contains(full, written));
    });
    if (callees.empty())
        return isBuiltInFunction(name) ? badInput(concat("“", name, "” takes numbers.")) : notHeld(semantics, name);
    return callBest(semantics, callees, nullptr, arguments);
}

Result<Object> callMember(Semantics& semantics, const Object& owner, const std::string& name,
                          const std::vector<Object>& arguments) {
    semantics.leavePlainC();
    if (owner.type->kind != Type::Kind::Record || !owner.address)
        return errorAt(owner.range,
                       concat(spellingOf(*owner.type),
                              name == "operator()" ? " cannot be called."
                                                   : " has no member functions that the debug information describes."));
    WG_TRY(known, callOnLibraryType(semantics, owner, name, arguments));
    if (known)
        return std::move(*known);
    const auto all = semantics.scope().findFunctions(name);
    std::vector<Callee> callees;
    for (const auto& callee : all) {
        const auto derivesFromIt = [&](const Callee& other) {
            return other.owner && !isSameType(*other.owner, *callee.owner) &&
                   offsetOfBase(*other.owner, *callee.owner) && offsetOfBase(*owner.type, *other.owner);
        };
        if (callee.owner && offsetOfBase(*owner.type, *callee.owner) && std::ranges::none_of(all, derivesFromIt))
            callees.push_back(callee);
        else if (callee.owner && isPolymorphic(*owner.type) && !offsetOfBase(*owner.type, *callee.owner) &&
                 offsetOfBase(*callee.owner, *owner.type))
            return badInput(concat("“", name, "” may be virtual. Cast the pointer to the object's own class, such as ",
                                   callee.owner->name, "."));
    }
    return callees.empty() ? notHeld(semantics, concat(simpleName(owner.type->name), "::", name))
                           : callBest(semantics, callees, &owner, arguments);
}

Result<Object> subscript(Semantics& semantics, const Object& owner, const Object& index) {
    if (const auto tuple = tupleIn(owner, semantics.temporaries())) {
        semantics.leavePlainC();
        const auto position = index.value ? constantIn(index.value) : std::nullopt;
        if (!position || *position >= tuple->size())
            return errorAt(index.range, concat("The tuple's elements are numbered from 0 to ", tuple->size() - 1, "."));
        return (*tuple)[*position];
    }
    if (owner.type->kind == Type::Kind::Record)
        return callMember(semantics, owner, "operator[]", {index});
    if (!owner.type->target && !index.type->target)
        return errorAt(owner.range,
                       concat("Only a pointer or an array has elements, and this is ", spellingOf(*owner.type), "."));
    WG_TRY(address, semantics.binary("+", owner, index));
    return semantics.unary("*", address);
}

bool hasMemberFunction(const Scope& scope, const Type& type, std::string_view name) {
    return std::ranges::any_of(scope.findFunctions(name),
                               [&](const Callee& each) { return each.owner && offsetOfBase(type, *each.owner); });
}

std::vector<std::string> libraryFunctionsOf(const Object& owner) {
    const Temporaries none;
    if (sequenceIn(owner, none))
        return {"back()", "empty()", "front()", "size()"};
    if (tensorIn(owner, none))
        return {"data_ptr()", "defined()", "dim()", "is_cuda()", "numel()", "sizes()", "strides()"};
    const auto holder = holderIn(owner, none);
    if (holder && holder->hasValue)
        return {"has_value()", "value()"};
    return holder ? std::vector<std::string>{holder->kind == Holder::Kind::Pointer ? "get()" : "load()"}
                  : std::vector<std::string>();
}

} // namespace warpglass::expr
