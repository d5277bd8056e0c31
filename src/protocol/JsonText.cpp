#include "protocol/JsonText.h"

#include <algorithm>

namespace warpglass::protocol {

std::size_t skipToken(std::string_view text, std::size_t at) {
    const auto rest = text.substr(at);
    if (rest.starts_with("//"))
        return std::min(text.size(), text.find('\n', at));
    if (rest.starts_with("/*"))
        return std::min(text.size() - 2, text.find("*/", at + 2)) + 2;
    if (!rest.starts_with('"'))
        return at + 1;
    for (++at; at < text.size() && text[at] != '"';)
        at += text[at] == '\\' ? 2 : 1;
    return at + 1;
}

} // namespace warpglass::protocol
