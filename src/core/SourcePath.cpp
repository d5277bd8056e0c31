#include "core/SourcePath.h"

#include "core/Text.h"

namespace warpglass {

std::string_view baseName(std::string_view path) {
    return path.substr(path.find_last_of("/\\") + 1);
}

std::size_t sharedSuffixDepth(std::string_view first, std::string_view second) {
    std::size_t depth = 0;
    for (auto name = baseName(first); !name.empty() && name == baseName(second); name = baseName(first)) {
        ++depth;
        if (name.size() == first.size() || name.size() == second.size())
            break;
        first.remove_suffix(name.size() + 1);
        second.remove_suffix(name.size() + 1);
    }
    return depth;
}

bool isWindowsPath(std::string_view path) {
    const bool hasDrive =
        path.size() > 2 && isIdentifier(path.substr(0, 1)) && path[1] == ':' && contains("/\\", path.substr(2, 1));
    return hasDrive || path.starts_with("\\\\") || path.starts_with("//");
}

bool isAbsolutePath(std::string_view path) {
    return path.starts_with('/') || isWindowsPath(path);
}

bool isSystemSource(std::string_view path) {
    // A toolkit that comes from pip has no folder for each target, and may be linked to the usual place.
    const bool isInToolkit =
        (path.starts_with("/usr/local/cuda") || contains(path, "-packages/nvidia/")) && contains(path, "/include/");
    return isInToolkit || path.starts_with("/usr/include/") || path.starts_with("/usr/lib/") ||
           contains(path, "-linux/include/") || contains(path, "/include/crt/") || contains(path, "/sysdeps/") ||
           baseName(path) == "cuda_runtime.h";
}

bool isGeneratedSource(std::string_view path) {
    const auto name = baseName(path);
    return name.starts_with("tmpxft_") || name.starts_with('<') || contains(name, ".cudafe1.");
}

} // namespace warpglass
