#pragma once

#include <string_view>

namespace warpglass {

/// Returns the C++ token that a text begins with: a name, a number, a quoted literal or an operator. The text must not
/// be empty or begin with a blank. The result is empty for a literal whose closing quote is missing.
std::string_view firstToken(std::string_view text);

/// Whether a token is a number, with any fraction, exponent and suffix.
bool isNumberToken(std::string_view token);

} // namespace warpglass
