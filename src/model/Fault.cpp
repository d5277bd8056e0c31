#include "model/Fault.h"

#include "base/SourcePath.h"
#include "base/Text.h"

#include <algorithm>

namespace warpglass {

std::string describe(const SourcePlace& place) {
    return place.file.empty() ? place.function : concat(baseName(place.file), ":", place.line);
}

SourcePlace usersPlaceIn(const std::vector<SourcePlace>& chain) {
    const auto own = std::ranges::find_if(
        chain, [](const SourcePlace& each) { return !each.file.empty() && !isSystemSource(each.file); });
    return own != chain.end() ? *own : chain.empty() ? SourcePlace{} : chain.front();
}

} // namespace warpglass
