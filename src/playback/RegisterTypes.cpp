#include "playback/RegisterTypes.h"

#include "base/Text.h"
#include "expr/ScalarText.h"

#include <algorithm>
#include <cmath>

namespace warpglass::playback {
namespace {

using Kind = NumberType::Kind;

/// Returns the kind of number that an instruction gives, or with `ofSources` takes. Plain bits have none.
std::optional<Kind> kindIn(const probes::Statement& statement, bool ofSources) {
    std::vector<std::string_view> types;
    for (const auto word : split(statement.name, '.')) {
        if (probes::sizeOfType(word) > 0)
            types.push_back(word);
    }
    // Loads, stores and moves are often unsigned for any content.
    const bool onlyMoves = isAnyOf(statement.operation(), {"ld", "st", "mov", "selp"});
    if (types.empty() || types.front().ends_with("x2"))
        return std::nullopt;
    const auto type = ofSources ? types.back() : types.front();
    if (type.starts_with("bf") || type.starts_with('f'))
        return type.starts_with('f') ? Kind::Float : Kind::BFloat;
    if (type.starts_with('s') || (type.starts_with('u') && !onlyMoves))
        return type.starts_with('s') ? Kind::Signed : Kind::Unsigned;
    return std::nullopt;
}

std::optional<Kind> kindOfRegister(const probes::Function& function, std::string_view name, int hops) {
    std::vector<std::string_view> copies;
    for (const auto& statement : function.body) {
        const bool writes = statement.writes(name);
        if (!writes && (!statement.reads(name) || contains(between(statement.text, "[", "]").value_or(""), name)))
            continue;
        if (const auto kind = kindIn(statement, !writes))
            return kind;
        const bool copiesIt = isAnyOf(statement.operation(), {"mov", "selp", "shfl"}) && statement.operands.size() > 1;
        if (copiesIt && (writes || statement.operands[1] == name))
            copies.push_back(
                statement.operands[writes ? 1 : 0].substr(0, statement.operands[writes ? 1 : 0].find('|')));
    }
    for (const auto copy : copies) {
        if (const auto kind =
                hops > 0 && copy.starts_with('%') ? kindOfRegister(function, copy, hops - 1) : std::nullopt)
            return kind;
    }
    return std::nullopt;
}

} // namespace

std::string watchText(const NumberType& type, std::uint64_t bits) {
    std::string text;
    expr::appendNumber(type, bits, expr::Radix::Default, text);
    return text;
}

std::optional<NumberType> RegisterTypes::typeOf(const Step& step) {
    constexpr int mostCopies = 3;
    const auto [known, isNew] = m_known.try_emplace(&step);
    if (!isNew)
        return known->second;
    if (step.bits == 1)
        return known->second = expr::boolNumber;
    const auto size = std::min(step.role == Role::Result ? 8 : step.size, step.bits / 8);
    auto kind = kindIn(step.point.statement(), false);
    kind = kind ? kind : kindOfRegister(*step.point.function, step.name, mostCopies);
    const bool fits = std::has_single_bit(size) && (kind == Kind::BFloat ? size == 2 : kind != Kind::Float || size > 1);
    return known->second = kind && fits ? std::optional(NumberType{*kind, size}) : std::nullopt;
}

std::string RegisterTypes::textOf(const Step& step, std::uint64_t bits) {
    // A large number of 64 bits is most likely an address.
    const auto type = typeOf(step);
    const bool isAddress = type && !isFloat(*type) && type->size == 8 && bits >> 32U != 0 && bits >> 48U == 0;
    return type && !isAddress ? watchText(*type, bits) : bits < 0x10000 ? concat(bits) : toHex(bits);
}

bool RegisterTypes::isNan(const Step& step, std::uint64_t bits) {
    const auto type = typeOf(step);
    double number = 0;
    if (type && isFloat(*type))
        decodeNumbers(*type, reinterpret_cast<const char*>(&bits), type->size, {&number, 1});
    return std::isnan(number);
}

} // namespace warpglass::playback
