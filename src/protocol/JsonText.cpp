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

bool isNestedDeeperThan(std::string_view text, int deepest) {
    int depth = 0;
    for (std::size_t at = 0; at < text.size() && depth <= deepest; at = skipToken(text, at))
        depth += text[at] == '[' || text[at] == '{' ? 1 : text[at] == ']' || text[at] == '}' ? -1 : 0;
    return depth > deepest;
}

} // namespace warpglass::protocol
