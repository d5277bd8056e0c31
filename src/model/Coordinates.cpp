#include "model/Coordinates.h"

#include "base/Text.h"

#include <array>

namespace warpglass {

template <typename Tag>
std::optional<Triple<Tag>> parseTriple(std::string_view text) {
    text = trim(text);
    if ((text.starts_with('(') && text.ends_with(')')) || (text.starts_with('[') && text.ends_with(']')))
        text = text.substr(1, text.size() - 2);
    const auto parts = split(text, ',');
    std::array<std::uint32_t, 3> values{};
    if (parts.size() > values.size())
        return std::nullopt;
    for (std::size_t axis = 0; axis < parts.size(); ++axis) {
        const auto value = parseNumber<std::uint32_t>(trim(parts[axis]));
        if (!value)
            return std::nullopt;
        values[axis] = *value;
    }
    return Triple<Tag>{values[0], values[1], values[2]};
}

template std::optional<BlockIdx> parseTriple(std::string_view);
template std::optional<ThreadIdx> parseTriple(std::string_view);
template std::optional<Extent> parseTriple(std::string_view);

std::string describe(const GpuThread& thread) {
    return concat("block (", toString(thread.block), "), thread (", toString(thread.thread), ")");
}

ThreadIdx threadAt(std::uint64_t position, const Extent& blockDim) {
    const auto row = position / blockDim.x;
    return {static_cast<std::uint32_t>(position % blockDim.x), static_cast<std::uint32_t>(row % blockDim.y),
            static_cast<std::uint32_t>(row / blockDim.y)};
}

} // namespace warpglass
