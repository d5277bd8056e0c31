#pragma once

#include "binary/Elf.h"

namespace warpglass::binary {

struct Symbol {
    std::string_view name;
    std::uint64_t address = 0;
    std::uint64_t size = 0;
    std::size_t section = 0;
    bool isFunction = false; ///< Set only for a function that this file defines.
    bool isKernel = false;   ///< Set only in a cubin.
    bool isVariable = false; ///< Set only for a variable that this file defines.
    bool isManaged = false;  ///< A `__managed__` variable in a cubin.
};

/// Has the layout of ELF's `Elf64_Rel`.
struct Relocation {
    std::uint64_t offset;
    std::uint32_t type, symbol;
};

/// Returns the symbols in the order of the symbol table. A stripped file has none.
std::vector<Symbol> readSymbols(const Elf& elf);

/// The result is empty for a section that is not a relocation section.
std::vector<Relocation> readRelocations(const Section& section);

/// Returns the name of the section that a relocation section applies to.
std::string_view relocatedSection(const Section& section);

/// Demangles a symbol into a name without result or parameters, such as "maths::scale<float>".
std::string readableName(std::string_view symbol);

/// Returns the types in a function's symbol, such as "float const*, int". It is empty if the symbol is not mangled.
std::string parameterList(std::string_view symbol);

/// Returns the name of a class if the symbol is its table of virtual functions and contains the address, or else "".
std::string classOfVtable(const Symbol& symbol, std::uint64_t address);

/// "scale" and "maths::scale" both name "maths::scale<float>". A template's arguments are not compared.
bool isNamed(std::string_view symbol, std::string_view wanted);

} // namespace warpglass::binary
