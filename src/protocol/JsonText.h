#pragma once

#include <string_view>

/// Scans the text of JSON with comments, without parsing it.
namespace warpglass::protocol {

/// The position after the string or the comment that begins at `at`, or else after that character.
std::size_t skipToken(std::string_view text, std::size_t at);

/// Whether these bytes can be a JSON string as they are.
bool isUtf8(std::string_view bytes);

} // namespace warpglass::protocol
