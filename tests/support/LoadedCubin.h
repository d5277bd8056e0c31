#pragma once

#include "binary/Bytes.h"
#include "binary/Symbols.h"

namespace warpglass::test {

/// A cubin with the relocations of its variables' debug information applied, as if each function were loaded at one
/// address.
inline std::string asLoaded(std::string cubin) {
    struct Relocation {
        std::uint64_t offset;
        std::uint32_t type, symbol;
        std::uint64_t addend;
    };
    constexpr std::uint32_t wholeAddress = 2;
    constexpr std::uint64_t loadAddress = 0x7ffd00000000;
    const auto elf = *binary::readElf(cubin);
    const auto symbols = binary::readSymbols(elf);
    for (const std::string name : {".debug_info", ".debug_loc"}) {
        const auto relocations = elf.bytesOf(".rela" + name);
        for (std::size_t at = 0; at < relocations.size(); at += sizeof(Relocation)) {
            const auto each = binary::readAt<Relocation>(relocations, at);
            const auto& symbol = symbols.at(each.symbol);
            const auto value = (symbol.isFunction ? loadAddress : 0) + symbol.address + each.addend;
            std::memcpy(cubin.data() + (elf.bytesOf(name).data() - cubin.data()) + each.offset, &value,
                        each.type == wholeAddress ? sizeof(std::uint64_t) : sizeof(std::uint32_t));
        }
    }
    return cubin;
}

} // namespace warpglass::test
