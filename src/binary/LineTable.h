#pragma once

#include "binary/Elf.h"

#include <map>
#include <optional>

namespace warpglass::binary {

/// DWARF's table of source lines, in versions 2 to 5.
struct LineTable {
    struct Row {
        std::uint64_t address = 0;
        std::uint64_t addressField = 0; ///< Where in the section its sequence's address stands, to be relocated.
        std::size_t file = 0;           ///< In `files`.
        int line = 0;
        std::optional<std::size_t> caller; ///< In a cubin, the row that this one's function was inlined at.
        std::string_view function;         ///< The symbol of that inlined function.
    };

    struct Stamp {
        std::uint64_t time = 0;
        std::uint64_t size = 0;
    };

    std::vector<std::string> files;
    std::vector<Stamp> stamps; ///< One for each file. Only cubins fill them in.
    std::vector<Row> rows;     ///< Only those at which a statement begins.
};

/// Gives what can be read. That is nothing when the section is missing or compressed.
LineTable readLineTable(const Elf& elf, std::string_view sectionName = ".debug_line");

/// In a cubin every function starts at 0, and only a relocation tells whose lines a sequence holds.
/// This gives the index of that symbol for each `Row::addressField`.
std::map<std::uint64_t, std::size_t> ownersOfSequences(const Elf& cubin, std::string_view sectionName = ".debug_line");

} // namespace warpglass::binary
