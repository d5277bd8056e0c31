#pragma once

#include "binary/Elf.h"

namespace warpglass::binary {

/// DWARF's table of source lines, in versions 2 to 5.
struct LineTable {
    struct Row {
        std::uint64_t address = 0;
        std::uint64_t addressField = 0; ///< Where in the section its sequence's address stands, to be relocated.
        std::size_t file = 0;           ///< In `files`.
        int line = 0;
    };

    std::vector<std::string> files;
    std::vector<Row> rows; ///< Only those at which a statement begins.
};

/// Gives what can be read. That is nothing when the section is missing or compressed.
LineTable readLineTable(const Elf& elf);

} // namespace warpglass::binary
