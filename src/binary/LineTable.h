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

        /// `start` is the function's address if the cubin has been loaded, and otherwise 0.
        std::uint64_t offsetFrom(std::uint64_t start) const { return address - (address >= start ? start : 0); }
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

/// The indices of the rows in a cubin's table, by their function's symbol.
using RowsByFunction = std::map<std::string_view, std::vector<std::size_t>>;
RowsByFunction rowsByFunction(const Elf& cubin, const LineTable& table, std::string_view sectionName = ".debug_line");

} // namespace warpglass::binary
