#pragma once

#include "binary/Bytes.h"

#include <vector>

namespace warpglass::binary {

/// One entry of a cubin's `.nv.info` sections, which tell the driver about the module and about each function.
struct Attribute {
    std::uint8_t name = 0;
    std::string_view content; ///< Empty for an attribute whose value fits in its header.
};

inline std::vector<Attribute> readAttributes(std::string_view section) {
    struct Header {
        std::uint8_t format, name;
        std::uint16_t size; ///< In any format but the sized one, this is the value itself.
    };
    constexpr std::uint8_t sizedFormat = 4;
    std::vector<Attribute> attributes;
    while (section.size() >= sizeof(Header)) {
        const auto header = readAt<Header>(section, 0);
        const auto content = section.substr(sizeof header, header.format == sizedFormat ? header.size : 0);
        attributes.push_back({header.name, content});
        section.remove_prefix(sizeof header + content.size());
    }
    return attributes;
}

} // namespace warpglass::binary
