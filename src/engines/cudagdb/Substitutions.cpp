#include "engines/cudagdb/Substitutions.h"

#include "base/Text.h"
#include "model/Expression.h"

namespace warpglass::cudagdb {

std::string Substitutions::rewritten(std::string_view expression) const {
    std::string text;
    auto rest = expression;
    for (const auto name : scopedNamesIn(replacements.empty() ? "" : expression)) {
        if (const auto found = replacements.find(name); found != replacements.end()) {
            const auto before = static_cast<std::size_t>(name.data() - rest.data());
            text += concat(rest.substr(0, before), found->second);
            rest.remove_prefix(before + name.size());
        }
    }
    return concat(text, rest);
}

std::optional<Value> Substitutions::refusalOf(std::string_view expression) const {
    for (const auto name : scopedNamesIn(refusals.empty() ? "" : expression)) {
        if (const auto found = refusals.find(name); found != refusals.end())
            return found->second;
    }
    return std::nullopt;
}

} // namespace warpglass::cudagdb
