#pragma once

#include "binary/Elf.h"

namespace warpglass::binary {

struct Symbol {
    std::string_view name;
    std::uint64_t address = 0;
    std::uint64_t size = 0;
    std::size_t section = 0;
    bool isFunction = false; ///< One that this file defines.
    bool isKernel = false;   ///< In a cubin.
    bool isVariable = false; ///< One that this file defines.
    bool isManaged = false;  ///< A `__managed__` variable in a cubin.
};

struct Relocation {
    std::uint64_t offset = 0;
    std::uint32_t symbol = 0;
};

/// By their index. Empty for a stripped file.
std::vector<Symbol> readSymbols(const Elf& elf);

/// Empty for a section that holds none.
std::vector<Relocation> readRelocations(const Section& section);

/// The name of the section that a section of relocations applies to.
std::string_view relocatedSection(const Section& section);

/// "maths::scale<float>" from its mangled name.
std::string readableName(std::string_view symbol);

/// "scale" and "maths::scale" both name "maths::scale<float>". A template's arguments are not compared.
bool isNamed(std::string_view symbol, std::string_view wanted);

} // namespace warpglass::binary
