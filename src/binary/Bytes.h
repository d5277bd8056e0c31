#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

/// Reads little-endian files that may be damaged. A read beyond the given bytes returns zeros.
namespace warpglass::binary {

inline bool fits(std::string_view bytes, std::uint64_t offset, std::uint64_t size) {
    return offset <= bytes.size() && size <= bytes.size() - offset;
}

template <typename Record>
Record readAt(std::string_view bytes, std::uint64_t offset) {
    Record record{};
    if (fits(bytes, offset, sizeof record))
        std::memcpy(&record, bytes.data() + offset, sizeof record);
    return record;
}

/// Returns the text from an offset up to the next zero byte.
inline std::string_view textAt(std::string_view bytes, std::uint64_t offset) {
    const auto rest = offset < bytes.size() ? bytes.substr(offset) : std::string_view();
    return rest.substr(0, rest.find('\0'));
}

} // namespace warpglass::binary
