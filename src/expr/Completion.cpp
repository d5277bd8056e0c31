#include "expr/Completion.h"

#include "base/Text.h"
#include "expr/Calls.h"
#include "expr/Checker.h"
#include "expr/Functions.h"
#include "expr/Library.h"

#include <set>

namespace warpglass::expr {
namespace {

/// Returns the operand that a text ends with, such as "a[i].b" in "2 * a[i].b".
std::string_view lastOperand(std::string_view text) {
    auto start = text.size();
    for (int depth = 0; start > 0; --start) {
        const char last = text[start - 1];
        depth += last == ')' || last == ']' ? 1 : last == '(' || last == '[' ? -1 : 0;
        const bool isArrow = text.substr(0, start).ends_with("->");
        if (depth < 0 || (depth == 0 && !isArrow && !isIdentifierCharacter(last) && !contains(".:([", {&last, 1})))
            break;
        start -= isArrow ? 1 : 0;
    }
    return text.substr(start);
}

std::vector<std::string> membersFor(const Object& object) {
    auto names = libraryFunctionsOf(object);
    for (const auto& member : names.empty() ? membersOf(*object.type) : std::vector<Field>())
        names.push_back(member.name);
    return names;
}

} // namespace

std::vector<std::string> complete(std::string_view text, const Scope& scope) {
    auto before = text;
    while (!before.empty() && isIdentifierCharacter(before.back()))
        before.remove_suffix(1);
    const auto prefix = text.substr(before.size());
    const bool isArrow = before.ends_with("->");
    const bool isMember = isArrow || before.ends_with('.');
    const auto owner = isMember ? lastOperand(before.substr(0, before.size() - (isArrow ? 2 : 1))) : "this";
    const auto checked = check(isArrow || !isMember ? concat("*", owner) : std::string(owner), scope);
    auto names = checked ? membersFor(checked->object) : std::vector<std::string>();
    if (!isMember) {
        for (const auto& local : scope.locals())
            names.push_back(local.symbol.name);
        for (const auto* name : {"threadIdx", "blockIdx", "blockDim", "gridDim", "warpSize"})
            names.emplace_back(scope.isOnGpu() ? name : "");
        // Without a first letter, the functions and the program's globals would bury the locals.
        for (const auto& more : {builtInFunctionNames(), scope.namesStartingWith(prefix)})
            names.insert(names.end(), more.begin(), prefix.empty() ? more.begin() : more.end());
    }
    constexpr std::size_t mostNames = 200;
    std::vector<std::string> matches;
    for (const auto& name : std::set(names.begin(), names.end())) {
        if (!name.empty() && name.starts_with(prefix) && matches.size() < mostNames)
            matches.push_back(name);
    }
    return matches;
}

} // namespace warpglass::expr
