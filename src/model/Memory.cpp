#include "model/Memory.h"

#include <algorithm>
#include <array>

namespace warpglass {

std::string_view nameOf(MemorySpace space) {
    constexpr std::array names{"host", "global", "managed", "shared", "local", "constant", "parameter"};
    return names.at(static_cast<std::size_t>(space));
}

bool MemoryRead::wasRead(const ByteRange& range) const {
    return place && std::ranges::none_of(gaps, [&](const ByteRange& gap) {
               return gap.start < range.start + range.size && range.start < gap.start + gap.size;
           });
}

} // namespace warpglass
