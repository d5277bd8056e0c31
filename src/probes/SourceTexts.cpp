#include "probes/SourceTexts.h"

#include "base/SourcePath.h"
#include "platform/Files.h"

#include <algorithm>

namespace warpglass::probes {

SourceTexts& SourceTexts::instance() {
    static SourceTexts texts;
    return texts;
}

std::vector<std::string> SourceTexts::noteBuilt(const std::vector<BuiltSource>& sources) {
    std::vector<std::string> missing;
    for (const auto& source : sources) {
        // A rebuilt module records the file as it is now, so only the first size counts.
        if (source.size > 0)
            m_builtSizes.emplace(source.file, source.size);
        if (!isOnDisk(source.file))
            missing.push_back(source.file);
    }
    return missing;
}

void SourceTexts::addCopy(const std::string& file, std::string text) {
    m_copies[file] = std::move(text);
    ++m_revision;
}

void SourceTexts::clear() {
    m_builtSizes.clear();
    m_copies.clear();
}

bool SourceTexts::isOnDisk(const std::string& file) const {
    std::error_code error;
    const auto size = std::filesystem::file_size(file, error);
    const auto built = m_builtSizes.find(file);
    return !error && (built == m_builtSizes.end() || built->second == size);
}

std::optional<std::string> SourceTexts::textOf(const std::string& file) const {
    if (isOnDisk(file))
        return platform::readFile(file);
    const auto likeness = [&](const auto& copy) { return sharedSuffixDepth(copy.first, file); };
    const auto copy = std::ranges::max_element(m_copies, {}, likeness);
    return copy != m_copies.end() && likeness(*copy) > 0 ? std::optional(copy->second) : std::nullopt;
}

} // namespace warpglass::probes
