#include "binary/RegisterCounts.h"

#include "binary/Attributes.h"
#include "binary/Symbols.h"
#include "model/Coordinates.h"

#include <algorithm>

namespace warpglass::binary {

std::map<std::string, unsigned> registerCounts(const Elf& cubin) {
    struct Count {
        std::uint32_t symbol, registers;
    };
    constexpr std::uint8_t countAttribute = 0x2f;

    const auto symbols = readSymbols(cubin);
    std::map<std::string, unsigned> counts;
    for (const auto& [name, content] : readAttributes(cubin.bytesOf(".nv.info"))) {
        const auto count = readAt<Count>(content, 0);
        if (name == countAttribute && count.symbol < symbols.size() && symbols[count.symbol].isKernel)
            counts[std::string(symbols[count.symbol].name)] = count.registers;
    }
    return counts;
}

unsigned registerCeiling(unsigned count) {
    // A block's warps are spread over the four partitions of an SM, and get their registers in multiples of eight.
    constexpr unsigned perQuarter = 65536 / 4 / lanesPerWarp;
    constexpr unsigned mostWarps = 1024 / 4 / lanesPerWarp;
    constexpr unsigned mostRegisters = 255;
    const unsigned warps = std::min(perQuarter / ((std::clamp(count, 1U, mostRegisters) + 7) / 8 * 8), mostWarps);
    return std::min(perQuarter / warps / 8 * 8, mostRegisters);
}

} // namespace warpglass::binary
