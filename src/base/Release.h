#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace warpglass {

/// A version in two parts: of CUDA, of cuda-gdb, or a GPU's compute capability.
struct Release {
    int major = 0;
    int minor = 0;
    auto operator<=>(const Release&) const = default;
};

/// Reads "13.0" from the start of a text, whatever follows it.
std::optional<Release> parseRelease(std::string_view text);
std::string toString(const Release& release);

} // namespace warpglass
