#include "simulator/Operation.h"

#include "base/Text.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <compare>
#include <map>
#include <stdexcept>

namespace warpglass::simulator {
namespace {

using Bits = std::uint64_t;
using Sources = std::span<const Bits>;
__extension__ using Wide = __int128;

[[noreturn]] void unknown(const Operation& operation) {
    throw std::runtime_error(concat("the simulator does not know this ", operation.name));
}

Wide integerOf(Scalar type, Bits value) {
    return type.kind == 's' ? Wide{static_cast<std::int64_t>(type.extend(value))} : Wide{type.extend(value)};
}

double realOf(Scalar type, Bits value) {
    return type.bits == 32 ? std::bit_cast<float>(static_cast<std::uint32_t>(value)) : std::bit_cast<double>(value);
}

template <typename Number>
Bits realBits(Scalar type, Number value) {
    return type.bits == 32 ? std::bit_cast<std::uint32_t>(static_cast<float>(value))
                           : std::bit_cast<Bits>(static_cast<double>(value));
}

Bits convert(Scalar to, Scalar from, Bits value) {
    if (to.kind == 'f')
        return from.kind == 'f' ? realBits(to, realOf(from, value)) : realBits(to, integerOf(from, value));
    if (from.kind != 'f')
        return to.extend(from.extend(value));
    const auto real = realOf(from, value);
    const Wide limit = Wide{1} << (to.bits - (to.kind == 's' ? 1 : 0));
    const auto whole = std::isnan(real) ? 0 : static_cast<Wide>(std::clamp(real, -1e20, 1e20));
    return static_cast<Bits>(std::clamp(whole, to.kind == 's' ? -limit : 0, limit - 1));
}

bool compare(const Operation& operation, Sources sources) {
    const auto type = operation.types.back();
    const std::partial_ordering order = type.kind == 'f' ? realOf(type, sources[0]) <=> realOf(type, sources[1])
                                                         : integerOf(type, sources[0]) <=> integerOf(type, sources[1]);
    const bool isUnordered = order == std::partial_ordering::unordered;
    bool holds = operation.has("nan") && isUnordered;
    for (const auto test : operation.modifiers) {
        const auto stem = test.substr(0, 2);
        const bool isMet = (order < 0 && (stem == "lt" || stem == "le" || stem == "ne")) ||
                           (order > 0 && (stem == "gt" || stem == "ge" || stem == "ne")) ||
                           (order == 0 && (stem == "eq" || stem == "le" || stem == "ge"));
        holds = holds || isMet || (isUnordered && test.size() == 3 && test.ends_with('u'));
    }
    return operation.has("or") ? holds || sources[2] != 0 : holds && (!operation.has("and") || sources[2] != 0);
}

/// A double has enough bits that rounding twice does these no harm in floats.
Bits onReals(const Operation& operation, std::string_view name, Sources sources) {
    const auto type = operation.types.back();
    const auto a = realOf(type, sources[0]);
    const auto b = sources.size() > 1 ? realOf(type, sources[1]) : 0;
    if (name == "testp")
        return operation.has("notanumber") ? std::isnan(a)
               : operation.has("infinite") ? std::isinf(a)
                                           : std::isfinite(a);
    const std::map<std::string_view, double> results{{"add", a + b}, {"sub", a - b}, {"mul", a * b},
                                                     {"div", a / b}, {"neg", -a},    {"abs", std::fabs(a)}};
    if (!results.contains(name))
        unknown(operation);
    return realBits(type, results.at(name));
}

Wide onIntegers(const Operation& operation, std::string_view name, Sources sources) {
    const auto type = operation.types.back();
    const auto a = integerOf(type, sources[0]);
    const auto b = sources.size() > 1 ? integerOf(type, sources[1]) : 0;
    const auto count = sources.size() > 1 ? std::min<Bits>(sources[1] & 0xffffffff, type.bits) : 0;
    if (name == "add" || name == "sub")
        return name == "add" ? a + b : a - b;
    if ((name == "mul" || name == "mad") && !operation.has("hi"))
        return static_cast<Bits>(a) * static_cast<Bits>(b) + (name == "mad" ? sources[2] : 0);
    if (name == "div" || name == "rem")
        return b == 0 ? -1 : name == "div" ? a / b : a % b;
    if (name == "neg" || name == "abs")
        return name == "neg" || a < 0 ? -a : a;
    if (name == "min" || name == "max")
        return name == "min" ? std::min(a, b) : std::max(a, b);
    if (name == "and" || name == "or" || name == "xor")
        return name == "and" ? a & b : name == "or" ? a | b : a ^ b;
    if (name == "not")
        return ~a;
    if (name == "shl" || name == "shr")
        return name == "shl" ? a << count : a >> count;
    if (name == "bfe")
        return Scalar{type.kind, static_cast<unsigned>(sources[2])}.extend(static_cast<Bits>(a >> count));
    unknown(operation);
}

Bits onNumbers(const Operation& operation, std::string_view name, Sources sources) {
    const auto type = operation.types.back();
    if (type.kind == 'f')
        return onReals(operation, name, sources);
    return Scalar{'u', operation.has("wide") ? 2 * type.bits : type.bits}.extend(
        static_cast<Bits>(onIntegers(operation, name, sources)));
}

} // namespace

Bits Scalar::extend(Bits value) const {
    const auto unused = 64 - bits;
    return kind == 's' ? static_cast<Bits>(static_cast<std::int64_t>(value << unused) >> unused)
                       : value << unused >> unused;
}

Operation::Operation(std::string_view opcode) {
    const auto words = split(opcode, '.');
    name = words.front();
    for (const auto word : std::span(words).subspan(1)) {
        if (const auto bits = parseNumber<unsigned>(word.substr(1)); bits && contains("bsuf", word.substr(0, 1)))
            types.push_back({word[0], *bits});
        else if (word == "pred")
            types.push_back({'b', 1});
        else
            modifiers.insert(word);
    }
}

Bits calculate(const Operation& operation, Sources sources) {
    if (operation.types.empty() || sources.empty())
        unknown(operation);
    const auto type = operation.types.back();
    if (operation.name == "mov")
        return type.extend(sources[0]);
    if (operation.name == "selp")
        return type.extend(sources[sources[2] != 0 ? 0 : 1]);
    if (operation.name == "cvt")
        return convert(operation.types.front(), type, sources[0]);
    if (operation.name == "setp")
        return compare(operation, sources) ? 1 : 0;
    return onNumbers(operation, operation.name, sources);
}

Bits combine(const Operation& operation, Bits old, Sources sources) {
    if (operation.has("exch"))
        return sources[0];
    if (operation.has("cas"))
        return old == operation.types.back().extend(sources[0]) ? sources[1] : old;
    for (const auto* name : {"add", "min", "max", "and", "or", "xor"}) {
        if (operation.has(name))
            return onNumbers(operation, name, std::array{old, sources[0]});
    }
    unknown(operation);
}

} // namespace warpglass::simulator
