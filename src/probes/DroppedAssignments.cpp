#include "probes/DroppedAssignments.h"

#include "base/SourcePath.h"
#include "base/Text.h"
#include "symbols/SourceTexts.h"

#include <algorithm>

namespace warpglass::probes {
namespace {

using SourceTokens = std::vector<std::string_view>;

std::size_t sourceTokenLength(std::string_view text) {
    if (isIdentifierCharacter(text[0]))
        return static_cast<std::size_t>(std::ranges::find_if_not(text, isIdentifierCharacter) - text.begin());
    if (text[0] == '"' || text[0] == '\'') {
        for (std::size_t at = 1; at < text.size(); at += text[at] == '\\' ? 2 : 1) {
            if (text[at] == text[0])
                return at + 1;
        }
    }
    for (const std::string_view symbol : {"<<=", ">>=", "==", "!=", "<=", ">=", "&&", "||", "++", "--", "->", "::",
                                          "+=",  "-=",  "*=", "/=", "%=", "&=", "|=", "^=", "//", "/*", "*/"}) {
        if (text.starts_with(symbol))
            return symbol.size();
    }
    return 1;
}

/// `isInComment` carries a block comment from one line to the next. Directives count as comments.
SourceTokens tokensOfLine(std::string_view line, bool& isInComment) {
    SourceTokens tokens;
    while (!(line = trim(line)).empty()) {
        if (isInComment) {
            const auto end = line.find("*/");
            isInComment = end == std::string_view::npos;
            line.remove_prefix(isInComment ? line.size() : end + 2);
            continue;
        }
        const auto token = line.substr(0, sourceTokenLength(line));
        line.remove_prefix(token.size());
        if (token == "//" || token == "#")
            break;
        isInComment = token == "/*";
        if (!isInComment)
            tokens.push_back(token);
    }
    return tokens;
}

int assignmentsAmong(const SourceTokens& tokens, std::string_view name, bool withDeclarations) {
    int count = 0;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        const auto before = at > 0 ? tokens[at - 1] : ";";
        const auto after = at + 1 < tokens.size() ? tokens[at + 1] : ";";
        if (tokens[at] != name || isAnyOf(before, {".", "->", "::"}))
            continue;
        const bool isStepped =
            isAnyOf(after, {"++", "--"}) || (isAnyOf(before, {"++", "--"}) && !isAnyOf(after, {"[", ".", "->"}));
        const bool isAssigned = after.ends_with('=') && !isAnyOf(after, {"==", "!=", "<=", ">="});
        const bool isDeclared = before == ">" || (isIdentifier(before) && !isAnyOf(before, {"else", "do", "return"}));
        if (isStepped || (isAssigned && !isAnyOf(before, {"*", "&"}) && (withDeclarations || !isDeclared)))
            ++count;
    }
    return count;
}

/// A macro may assign to its arguments.
bool isGivenToMacro(const SourceTokens& tokens, std::string_view name) {
    const auto isLowerCase = [](char each) { return each >= 'a' && each <= 'z'; };
    return tokens.size() > 2 && isIdentifier(tokens[0]) && std::ranges::none_of(tokens[0], isLowerCase) &&
           tokens[1] == "(" && std::ranges::count(tokens, name) > 0;
}

/// The lines of one source file over which a variable is in scope.
struct ScopeLines {
    int file = 0;
    int first = 0;
    int last = 0;
    std::set<int> withCode;

    bool holds(const SourceMark& mark) const { return mark.file == file && first <= mark.line && mark.line <= last; }
};

ScopeLines scopeLinesOf(const Dwarf& dwarf, const Site& site, const Entry& variable) {
    const auto& function = *site.function;
    ScopeLines lines{site.mark.file, static_cast<int>(dwarf.number(variable, Attribute::Line).value_or(0))};
    const auto start = function.labelled(dwarf.text(*variable.parent, Attribute::Start)).value_or(0);
    const auto end = function.labelled(dwarf.text(*variable.parent, Attribute::End)).value_or(function.body.size());
    for (auto at = start; at < end; ++at) {
        if (const auto& each = function.body[at]; each.isInstruction() && each.mark.file == lines.file)
            lines.withCode.insert(each.mark.line);
    }
    lines.last = std::max(site.mark.line, lines.withCode.empty() ? 0 : *lines.withCode.rbegin());
    return lines;
}

/// Counts the assignments to the variable that the compiled code has on each line.
std::map<int, int> compiledAssignments(const Function& function, const Entry::Value& recorded,
                                       const ScopeLines& lines) {
    std::map<int, int> counts;
    // The last instruction of an assignment may belong to a function that was inlined into it.
    const auto countAt = [&](std::size_t at) {
        while (at > 0 && (!function.body[at].isInstruction() || !lines.holds(function.body[at].mark)))
            --at;
        ++counts[function.body[at].mark.line];
    };
    for (std::size_t at = 0; recorded.location && at < function.body.size(); ++at) {
        if (!recorded.location->registerName.empty() && function.body[at].writes(recorded.location->registerName))
            countAt(at);
    }
    const auto isOwn = [&](std::string_view name) {
        return !name.empty() && std::ranges::any_of(recorded.ranges, [&](const LocationRange& each) {
            return each.location && each.location->registerName == name;
        });
    };
    for (const auto& range : recorded.ranges) {
        const auto start = function.labelled(range.start);
        if (!start || !range.location)
            continue;
        const auto& name = range.location->registerName;
        const bool onlyMoves = !name.empty() && std::ranges::any_of(function.body, [&](const Statement& each) {
            return isOwn(each.copied()) && each.writes(name);
        });
        if (!onlyMoves)
            countAt(*start);
    }
    return counts;
}

/// Returns the highest line whose code may have run by the time that a thread reaches the site.
int lastLineRun(const Site& site, const ScopeLines& lines) {
    if (site.flow->isInLoop(site.statement))
        return lines.last;
    const auto previous = site.function->lastInstructionUpTo(site.statement > 0 ? site.statement - 1 : 0);
    const auto& before = site.function->body[previous].mark;
    return std::max(site.mark.line - 1, lines.holds(before) ? before.line : 0);
}

bool isDeclaredAt(const Dwarf& dwarf, std::string_view name, int line) {
    return std::ranges::any_of(dwarf.entries(), [&](const auto& each) {
        return each.second.tag == Tag::Variable && dwarf.text(each.second, Attribute::Name) == name &&
               dwarf.number(each.second, Attribute::Line) == static_cast<std::uint64_t>(line);
    });
}

/// nvcc keeps every store to a variable in memory. Parameter space does not count, as it is never written.
bool isInMemory(const Dwarf& dwarf, const Entry& variable, const Entry::Value& recorded) {
    return recorded.location && recorded.location->registerName.empty() && dwarf.stateSpaceOf(variable) != "param";
}

/// Whether the code of the site's own line has just read the variable, so that no earlier assignment can be missing.
bool wasUsedOnLine(const Site& site, const Entry::Value& recorded) {
    const auto& body = site.function->body;
    for (auto at = site.statement; at-- > 0 && !site.flow->isTarget(at);) {
        if (!body[at].isInstruction())
            continue;
        if (body[at].mark.file != site.mark.file || body[at].mark.line != site.mark.line)
            return false;
        const auto isRead = [&](const std::optional<Location>& place) {
            return place && !place->registerName.empty() && body[at].reads(place->registerName);
        };
        if (isRead(recorded.location) || std::ranges::any_of(recorded.ranges, isRead, &LocationRange::location))
            return true;
    }
    return false;
}

/// Constants are not assignable. Nor are references, as an assignment changes only what they refer to.
bool isAssignable(const Dwarf& dwarf, const Entry& variable) {
    const auto* type = dwarf.follow(variable, Attribute::Type);
    return type == nullptr ||
           (type->tag != Tag::Const && type->tag != Tag::Reference && type->tag != Tag::RvalueReference);
}

} // namespace

std::optional<DroppedAssignment> droppedAssignmentBefore(const Ptx& ptx, const Dwarf& dwarf, const Site& site,
                                                         const Entry& variable) {
    const auto* recorded = dwarf.find(variable, Attribute::Location);
    const auto path = ptx.files.find(site.mark.file);
    if (!recorded || !variable.parent || isInMemory(dwarf, variable, *recorded) || path == ptx.files.end() ||
        !isAssignable(dwarf, variable))
        return std::nullopt;
    const auto name = dwarf.text(variable, Attribute::Name);
    const auto source = symbols::SourceTexts::instance().textOf(path->second);
    // A parameter still holds what the caller passed, which is worth seeing whatever the function did with it.
    if (!source && (variable.tag == Tag::Parameter || wasUsedOnLine(site, *recorded)))
        return std::nullopt;
    if (!source)
        return DroppedAssignment{
            concat("“", name, "” is past its last use. Without ", baseName(path->second),
                   " as it was built, it is not known whether the compiler left out an assignment to it."),
            true};
    const auto text = split(*source, '\n');
    const auto lines = scopeLinesOf(dwarf, site, variable);
    auto compiled = compiledAssignments(*site.function, *recorded, lines);
    const auto last = std::min(lastLineRun(site, lines), static_cast<int>(text.size()));
    bool isInComment = false;
    for (auto line = std::max(lines.first, 1); line <= last; ++line) {
        const auto tokens = tokensOfLine(text[static_cast<std::size_t>(line) - 1], isInComment);
        // The code of an assignment that spans several lines may belong to any of them.
        int inCode = compiled[line];
        const auto ends = [&](int number) {
            return path->second.ends_with(".py") || contains(text[static_cast<std::size_t>(number) - 1], ";");
        };
        for (auto more = line; more < lines.last && more < std::ssize(text) && !ends(more); ++more)
            inCode += compiled[more + 1];
        // A declaration is not counted as an assignment, unless it is this variable's and its line has another one too.
        int inSource = assignmentsAmong(tokens, name, true);
        if (inSource > assignmentsAmong(tokens, name, false) &&
            (line == lines.first ? inSource == 1 : isDeclaredAt(dwarf, name, line)))
            --inSource;
        if (inSource > inCode || (!lines.withCode.contains(line) && isGivenToMacro(tokens, name)))
            return DroppedAssignment{concat("The compiler left out the assignment to “", name, "” on line ", line,
                                            ", as the program never reads that value.")};
    }
    return std::nullopt;
}

} // namespace warpglass::probes
