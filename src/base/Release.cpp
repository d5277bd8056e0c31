#include "base/Release.h"

#include "base/Text.h"

namespace warpglass {

std::optional<Release> parseRelease(std::string_view text) {
    const auto parts = split(text.substr(0, text.find_first_not_of("0123456789.")), '.');
    if (parts.size() < 2)
        return std::nullopt;
    const auto major = parseNumber<int>(parts[0]);
    const auto minor = parseNumber<int>(parts[1]);
    return major && minor ? std::optional(Release{*major, *minor}) : std::nullopt;
}

std::string toString(const Release& release) {
    return concat(release.major, ".", release.minor);
}

} // namespace warpglass
