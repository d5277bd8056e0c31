#include "symbols/DebugInfo.h"

#include "base/Text.h"
#include "binary/Symbols.h"
#include "symbols/TypeReader.h"

#include <algorithm>

namespace warpglass::symbols {
namespace {

bool isClass(Tag tag) {
    return tag == Tag::Class || tag == Tag::Structure || tag == Tag::Union;
}

bool isType(Tag tag) {
    return isClass(tag) || tag == Tag::Enumeration || tag == Tag::Typedef || tag == Tag::Basic;
}

std::string comparable(std::string_view name) {
    auto text = replaceAll(std::string(name), "__cxx11::", "");
    std::erase(text, ' ');
    return text;
}

/// nvcc records many names in their mangled form, and that of a base class without its padding after `__SO__`.
std::string demangled(std::string_view name) {
    constexpr std::string_view subobject = "__SO__";
    if (name.starts_with(subobject))
        return binary::readableName(concat("_Z", name.substr(subobject.size())));
    return name.starts_with("_Z") ? binary::readableName(name) : std::string(name);
}

} // namespace

std::vector<std::string_view> splitOutsideBrackets(std::string_view text, std::string_view separator) {
    std::vector<std::string_view> parts;
    std::size_t start = 0;
    int depth = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        depth += contains("<([{", text.substr(at, 1)) ? 1 : contains(">)]}", text.substr(at, 1)) ? -1 : 0;
        if (depth == 0 && at >= start && text.substr(at).starts_with(separator)) {
            parts.push_back(trim(text.substr(start, at - start)));
            start = at + separator.size();
        }
    }
    parts.push_back(trim(text.substr(start)));
    return parts;
}

std::string withoutHiddenScopes(std::string name) {
    for (auto at = name.find("_INTERNAL_"); at != std::string::npos && contains(name.substr(at), "::");
         at = name.find("_INTERNAL_"))
        name.erase(at, name.find("::", at) + 2 - at);
    return replaceAll(std::move(name), "(anonymous namespace)::", "");
}

bool endsWithName(std::string_view qualified, std::string_view name) {
    const auto whole = "::" + comparable(qualified);
    return name.starts_with("::") ? whole == comparable(name) : whole.ends_with("::" + comparable(name));
}

std::vector<DebugInfo::Named> visibleFrom(std::string_view function, std::string_view name,
                                          std::vector<DebugInfo::Named> candidates) {
    const auto scopes = splitOutsideBrackets(function, "::");
    for (auto depth = scopes.size(); depth-- > 0;) {
        std::string full = name.starts_with("::") ? "" : "::";
        for (std::size_t index = 0; index < depth; ++index)
            full += concat(scopes[index], "::");
        const auto isOther = [&](const DebugInfo::Named& each) { return !endsWithName(each.name, concat(full, name)); };
        if (!std::ranges::all_of(candidates, isOther)) {
            std::erase_if(candidates, isOther);
            return candidates;
        }
    }
    return {};
}

expr::TypeRef DebugInfo::typeAt(EntryId entry) const {
    if (const auto known = m_types.find(entry); known != m_types.end())
        return known->second;
    // Damaged entries may refer to themselves.
    constexpr int deepestType = 64;
    if (m_depth > deepestType)
        return expr::voidType();
    ++m_depth;
    auto type = readType(*this, entry, [this, entry]() -> const expr::Body& {
        const auto [body, isNew] = m_bodies.try_emplace(entry);
        auto& kept = body->second;
        if (isNew)
            kept = readBody(*this, entry);
        return kept;
    });
    --m_depth;
    return m_types[entry] = std::move(type);
}

expr::TypeRef DebugInfo::typeOf(EntryId entry) const {
    const auto type = follow(entry, Attribute::Type);
    return type ? typeAt(*type) : expr::voidType();
}

void DebugInfo::addToIndex(EntryId parent, UnitIndex& index, int depth) const {
    for (const auto child : childrenOf(parent)) {
        const auto tag = tagOf(child);
        const bool isStatic = tag == Tag::Member && number(child, Attribute::Declaration);
        if (!isType(tag) && !isStatic && tag != Tag::Namespace && tag != Tag::Variable && tag != Tag::Enumerator &&
            tag != Tag::Function)
            continue;
        index.parents[child] = parent;
        if (const auto name = text(child, Attribute::Name); !name.empty() && tag != Tag::Namespace)
            index.bySimpleName.emplace(expr::simpleName(demangled(name)), child);
        if ((isClass(tag) || tag == Tag::Namespace || tag == Tag::Enumeration) && depth < 32)
            addToIndex(child, index, depth + 1);
    }
}

const DebugInfo::UnitIndex& DebugInfo::indexOf(EntryId unit) const {
    const auto [index, isNew] = m_indices.try_emplace(unit);
    if (isNew)
        addToIndex(unit, index->second, 0);
    return index->second;
}

std::string DebugInfo::qualifiedName(EntryId entry) const {
    const auto own = text(entry, Attribute::Name);
    const auto symbol = tagOf(entry) == Tag::Function ? text(entry, Attribute::LinkageName) : "";
    if (symbol.starts_with("_Z") || startsWithAny(own, {"_Z", "__SO__"}))
        return withoutHiddenScopes(demangled(symbol.starts_with("_Z") ? symbol : own));
    const auto& parents = indexOf(unitOf(entry)).parents;
    std::string name(own);
    for (auto outer = parents.find(follow(entry, Attribute::Specification).value_or(entry));
         outer != parents.end() && !own.empty(); outer = parents.find(outer->second)) {
        const auto scope = parents.contains(outer->second) ? text(outer->second, Attribute::Name) : "";
        if (!scope.empty())
            name.insert(0, withoutHiddenScopes(demangled(scope)) + "::");
    }
    return name;
}

std::vector<DebugInfo::Named> DebugInfo::find(std::string_view name, std::optional<EntryId> unit) const {
    std::vector<Named> found;
    for (const auto each : unit ? std::vector{*unit} : units()) {
        const auto& index = indexOf(each);
        const auto [first, last] = index.bySimpleName.equal_range(expr::simpleName(name));
        for (auto at = first; at != last; ++at) {
            auto qualified = qualifiedName(at->second);
            const bool isFunction = tagOf(at->second) == Tag::Function;
            if (isFunction || endsWithName(qualified, name))
                found.push_back({at->second, std::move(qualified), index.parents.at(at->second)});
        }
    }
    return found;
}

expr::TypeRef DebugInfo::findType(std::string_view name, std::optional<EntryId> unit) const {
    auto candidates = find(name, unit);
    std::erase_if(candidates, [&](const Named& each) {
        return !isType(tagOf(each.entry)) || number(each.entry, Attribute::Declaration);
    });
    if (const auto exact = visibleFrom("", name, candidates); !exact.empty())
        candidates = exact;
    // Each class has its own `value_type`, and nvcc does not record whose a typedef is.
    const auto differs = [&](const Named& each) {
        const auto first = typeAt(candidates.front().entry);
        const auto type = typeAt(each.entry);
        return type->name != first->name || type->size != first->size ||
               (type->target && first->target && spellingOf(*type->target) != spellingOf(*first->target));
    };
    return candidates.empty() || std::ranges::any_of(candidates, differs) ? nullptr : typeAt(candidates.front().entry);
}

std::vector<std::string> DebugInfo::valuesStartingWith(std::string_view prefix, EntryId unit) const {
    const auto& names = indexOf(unit).bySimpleName;
    std::vector<std::string> found;
    for (auto at = names.lower_bound(prefix); at != names.end() && at->first.starts_with(prefix); ++at) {
        const auto tag = tagOf(at->second);
        if ((tag == Tag::Variable || tag == Tag::Enumerator) && isIdentifier(at->first))
            found.push_back(at->first);
    }
    return found;
}

} // namespace warpglass::symbols
