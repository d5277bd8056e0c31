#include "binary/DeviceVariables.h"

#include "base/Text.h"
#include "binary/FatBinary.h"
#include "binary/Symbols.h"

#include <algorithm>

namespace warpglass::binary {
namespace {

/// With -rdc, a static variable's symbol is "__nv_static_LENGTH_MODULE_SYMBOL".
std::string_view withoutModule(std::string_view symbol) {
    constexpr std::string_view prefix = "__nv_static_";
    const auto digits = symbol.starts_with(prefix) ? between(symbol, prefix, "_").value_or("") : "";
    const auto length = parseNumber<std::uint16_t>(digits);
    return length ? symbol.substr(std::min(symbol.size(), prefix.size() + digits.size() + *length + 2)) : symbol;
}

} // namespace

std::vector<DeviceVariable> variablesIn(const Elf& cubin) {
    std::vector<DeviceVariable> variables;
    for (const auto& symbol : readSymbols(cubin)) {
        if (!symbol.isVariable || symbol.section >= cubin.sections.size())
            continue;
        const auto section = cubin.sections[symbol.section].name;
        if (!section.starts_with(".nv.global") && !section.starts_with(".nv.constant"))
            continue;
        variables.push_back({readableName(withoutModule(symbol.name)), symbol.size, symbol.address, symbol.isManaged});
    }
    return variables;
}

std::vector<DeviceVariable> variablesInProgram(std::string_view bytes) {
    const auto elf = readElf(bytes);
    std::vector<DeviceVariable> variables;
    for (const auto& images : readFatBinaries(elf ? elf->bytesOf(deviceCodeSection) : "")) {
        const auto image = std::ranges::find_if(images, [](const Image& each) { return !each.architecture.isPtx; });
        const auto unpacked = image != images.end() ? image->unpack() : std::string();
        if (const auto cubin = readElf(unpacked ? std::string_view(*unpacked) : ""))
            std::ranges::move(variablesIn(*cubin), std::back_inserter(variables));
    }
    return variables;
}

} // namespace warpglass::binary
