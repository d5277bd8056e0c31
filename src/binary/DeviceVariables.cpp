#include "binary/DeviceVariables.h"

#include "binary/FatBinary.h"
#include "binary/Symbols.h"

#include <algorithm>

namespace warpglass::binary {

std::vector<DeviceVariable> variablesIn(const Elf& cubin) {
    std::vector<DeviceVariable> variables;
    for (const auto& symbol : readSymbols(cubin)) {
        if (!symbol.isVariable || symbol.section >= cubin.sections.size())
            continue;
        const auto section = cubin.sections[symbol.section].name;
        if (!section.starts_with(".nv.global") && !section.starts_with(".nv.constant"))
            continue;
        // With -rdc, a static variable's name is put behind that of its module.
        const auto mangled = symbol.name.starts_with("__nv_static_") ? symbol.name.rfind("_Z") : 0;
        variables.push_back({readableName(symbol.name.substr(mangled == std::string_view::npos ? 0 : mangled)),
                             symbol.size, symbol.address});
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
