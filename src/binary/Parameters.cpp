#include "binary/Parameters.h"

#include "base/Text.h"
#include "binary/Bytes.h"

namespace warpglass::binary {

std::optional<unsigned> parameterAddress(const Elf& cubin, std::string_view kernel, unsigned ordinal) {
    struct Record {
        std::uint8_t format, attribute;
        std::uint16_t size; ///< In the other formats, the value itself.
        std::uint32_t symbol;
        std::uint16_t first, second;
    };
    constexpr std::uint64_t headerSize = 4;
    constexpr std::uint8_t sizedFormat = 4;
    constexpr std::uint8_t bankAttribute = 0x0a;      // The address of the first parameter, and the size of all.
    constexpr std::uint8_t parameterAttribute = 0x17; // A parameter's ordinal, and its offset from the first.

    const auto info = cubin.bytesOf(concat(".nv.info.", kernel));
    std::optional<unsigned> start;
    std::optional<unsigned> offset;
    for (std::uint64_t at = 0; fits(info, at, sizeof(Record));) {
        const auto record = readAt<Record>(info, at);
        if (record.attribute == bankAttribute)
            start = record.first;
        if (record.attribute == parameterAttribute && record.first == ordinal)
            offset = record.second;
        at += headerSize + (record.format == sizedFormat ? record.size : 0U);
    }
    return start && offset ? std::optional(*start + *offset) : std::nullopt;
}

} // namespace warpglass::binary
