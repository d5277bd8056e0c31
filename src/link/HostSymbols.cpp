#include "link/HostSymbols.h"

#include <algorithm>

namespace warpglass::link {

HostSymbols::File& HostSymbols::open(const std::string& path) {
    auto [found, isNew] = m_files.try_emplace(path);
    auto& file = found->second;
    if (auto mapped = platform::MappedFile::open(isNew ? path : "", "program")) {
        file.bytes = std::move(*mapped);
        if (const auto elf = binary::readElf(file.bytes->bytes())) {
            file.functions = binary::readSymbols(*elf);
            std::erase_if(file.functions, [](const auto& each) { return !each.isFunction; });
            file.lines = binary::readLineTable(*elf);
        }
    }
    return file;
}

Frame HostSymbols::callAt(const std::string& path, std::uint64_t returnAddress) {
    auto& file = open(path);
    // A return address is that of the instruction after the call.
    const auto [known, isNew] =
        file.calls.try_emplace(returnAddress, Frame{.address = returnAddress - 1, .library = path});
    auto& frame = known->second;
    if (!isNew)
        return frame;
    const auto function = std::ranges::find_if(
        file.functions, [&](const auto& each) { return frame.address - each.address < each.size; });
    if (function == file.functions.end())
        return frame;
    frame.function = binary::readableName(function->name);
    auto nearest = function->address;
    for (const auto& row : file.lines.rows) {
        if (nearest <= row.address && row.address <= frame.address)
            std::tie(nearest, frame.file, frame.line) = std::tie(row.address, file.lines.files[row.file], row.line);
    }
    return frame;
}

} // namespace warpglass::link
