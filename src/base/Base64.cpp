#include "base/Base64.h"

#include <array>

namespace warpglass {
namespace {

constexpr std::string_view alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

constexpr auto digitValues = [] {
    std::array<unsigned, 256> table{};
    table.fill(alphabet.size());
    for (unsigned value = 0; value < alphabet.size(); ++value)
        table[static_cast<unsigned char>(alphabet[value])] = value;
    return table;
}();

} // namespace

std::string toBase64(std::string_view bytes) {
    std::string text;
    unsigned pending = 0;
    unsigned bits = 0;
    for (const char byte : bytes) {
        pending = (pending << 8U) | static_cast<unsigned char>(byte);
        for (bits += 8; bits >= 6; bits -= 6)
            text += alphabet[(pending >> (bits - 6)) % 64];
    }
    if (bits > 0)
        text += alphabet[(pending << (6 - bits)) % 64];
    return text.append((4 - text.size() % 4) % 4, '=');
}

std::optional<std::string> fromBase64(std::string_view text) {
    std::string bytes;
    unsigned pending = 0;
    unsigned bits = 0;
    for (const char digit : text.substr(0, text.find_last_not_of('=') + 1)) {
        const auto value = digitValues[static_cast<unsigned char>(digit)];
        if (value == alphabet.size())
            return std::nullopt;
        pending = (pending << 6U) | value;
        bits += 6;
        if (bits >= 8) {
            bits -= 8;
            bytes += static_cast<char>(pending >> bits);
        }
    }
    return bytes;
}

} // namespace warpglass
