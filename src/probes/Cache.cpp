#include "probes/Cache.h"

#include "base/Text.h"

#include <algorithm>

namespace warpglass::probes {
namespace {

namespace fs = std::filesystem;

std::string hashOf(std::string_view bytes) {
    return toHex(std::hash<std::string_view>()(bytes));
}

} // namespace

platform::Path Cache::pathOf(std::string_view recipe) const {
    return m_folder / hashOf(recipe);
}

// A file holds its recipe, the product's hash, a line break and the product.
std::optional<std::string> Cache::find(std::string_view recipe) const {
    if (m_folder.empty())
        return std::nullopt;
    const auto path = pathOf(recipe);
    const auto content = platform::readFile(path);
    const auto lineEnd = content.find('\n', recipe.size());
    if (!content.starts_with(recipe) || lineEnd == std::string::npos)
        return std::nullopt;
    auto product = content.substr(lineEnd + 1);
    if (content.substr(recipe.size(), lineEnd - recipe.size()) != hashOf(product))
        return std::nullopt;
    std::error_code ignored;
    fs::last_write_time(path, fs::file_time_type::clock::now(), ignored);
    return product;
}

void Cache::keep(std::string_view recipe, std::string_view product) const {
    if (m_folder.empty())
        return;
    const auto path = pathOf(recipe);
    const platform::Path partial = concat(path.string(), ".", platform::ownProcessId());
    if (!platform::writeFile(partial, concat(recipe, hashOf(product), "\n", product)) ||
        !platform::rename(partial, path))
        platform::remove(partial);

    std::error_code gone;
    std::multimap<fs::file_time_type, platform::Path, std::greater<>> newestFirst;
    for (auto& entry : platform::entriesOf(m_folder))
        newestFirst.emplace(entry == path ? fs::file_time_type::max() : fs::last_write_time(entry, gone), entry);
    std::uint64_t used = 0;
    for (const auto& [time, entry] : newestFirst) {
        const auto size = fs::file_size(entry, gone);
        used += gone ? 0 : size;
        if (used > m_room)
            platform::remove(entry);
    }
}

} // namespace warpglass::probes
