#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <vector>

namespace warpglass::simulator {

struct Scalar {
    char kind = 'b'; ///< Or 's', 'u', 'f'. A predicate is one bit.
    unsigned bits = 0;

    /// Cuts a register's content to this type, and extends it again as its sign asks.
    std::uint64_t extend(std::uint64_t value) const;
};

/// An opcode, taken apart.
struct Operation {
    explicit Operation(std::string_view opcode);

    bool has(std::string_view modifier) const { return modifiers.contains(modifier); }

    std::string_view name;
    std::set<std::string_view> modifiers;
    std::vector<Scalar> types; ///< The last is that of the sources.
};

/// The result of an instruction that only computes. Throws for one that it does not know.
std::uint64_t calculate(const Operation& operation, std::span<const std::uint64_t> sources);

/// What an atomic leaves in memory.
std::uint64_t combine(const Operation& operation, std::uint64_t old, std::span<const std::uint64_t> sources);

} // namespace warpglass::simulator
