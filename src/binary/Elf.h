#pragma once

#include "base/Result.h"

#include <cstdint>
#include <vector>

namespace warpglass::binary {

struct Section {
    std::string_view name;
    std::string_view bytes;
};

/// A view of a 64-bit little-endian ELF file, whose section table is known to lie inside it.
struct Elf {
    enum class Type : std::uint16_t { Relocatable = 1, Core = 4 };
    static constexpr std::uint16_t cudaMachine = 190;

    Type type{};
    std::uint16_t machine = 0;
    std::uint64_t entry = 0;
    std::vector<Section> sections;

    const Section* find(std::string_view name) const;
    /// Returns a section's bytes, or an empty view when there is no such section.
    std::string_view bytesOf(std::string_view name) const;
};

bool isElf(std::string_view bytes);
/// Returns the offset of the section table, which is a lower bound on the file's size. It needs the first 64 bytes.
std::uint64_t sectionTableOf(std::string_view start);
bool isElf32(std::string_view bytes);

/// An error's message completes a sentence that begins with the file's name.
Result<Elf> readElf(std::string_view bytes);

} // namespace warpglass::binary
