#include "binary/Code.h"

#include "binary/LineTable.h"
#include "binary/Symbols.h"

#include <map>

namespace warpglass::binary {

Code readCode(const Elf& elf) {
    const auto symbols = readSymbols(elf);
    auto table = readLineTable(elf);
    const bool isCubin = elf.machine == Elf::cudaMachine;
    auto owners = ownersOfSequences(elf);
    std::map<std::size_t, Code::Function> functions;
    for (std::size_t index = 0; index < symbols.size(); ++index) {
        if (!symbols[index].isFunction)
            continue;
        functions[index] = {std::string(symbols[index].name), symbols[index].isKernel};
        if (!isCubin)
            owners[symbols[index].address] = index;
    }

    for (const auto& row : table.rows) {
        auto owner = owners.upper_bound(isCubin ? row.addressField : row.address);
        if (owner == owners.begin())
            continue;
        const auto [start, index] = *--owner;
        if (functions.contains(index) &&
            (isCubin ? start == row.addressField : row.address - start < symbols[index].size))
            functions[index].lines.push_back({row.file, row.line});
    }
    Code code{.files = std::move(table.files)};
    for (auto& [index, function] : functions)
        code.functions.push_back(std::move(function));
    return code;
}

} // namespace warpglass::binary
