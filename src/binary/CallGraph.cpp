#include "binary/CallGraph.h"

#include "base/Text.h"
#include "binary/Symbols.h"

#include <algorithm>
#include <span>

namespace warpglass::binary {
namespace {

bool isLaunchFunction(std::string_view symbol) {
    return symbol.starts_with("cudaLaunchDevice") || symbol.starts_with("__cudaCDP2LaunchDevice");
}

/// Removes and returns the next name, directive or bracket of PTX. It skips comments, strings and other punctuation.
std::string_view takeToken(std::string_view& ptx) {
    const auto take = [&](std::size_t length) {
        const auto token = ptx.substr(0, length);
        ptx.remove_prefix(token.size());
        return token;
    };
    while (!ptx.empty()) {
        if (isPtxWordCharacter(ptx.front()))
            return take(static_cast<std::size_t>(std::ranges::find_if_not(ptx, isPtxWordCharacter) - ptx.begin()));
        if (contains("{}();", ptx.substr(0, 1)))
            return take(1);
        take(ptx.starts_with("//") || ptx.starts_with('"') ? ptx.find('\n') : 1);
    }
    return {};
}

bool isName(std::string_view token) {
    return isIdentifier(token.substr(0, token.find('$')));
}

/// Skips a function's result parameters, and returns the name that is being declared.
std::string_view takeName(std::string_view& ptx) {
    int depth = 0;
    for (auto token = takeToken(ptx); !token.empty(); token = takeToken(ptx)) {
        depth += token == "(" ? 1 : token == ")" ? -1 : 0;
        if (depth == 0 && isName(token))
            return token;
    }
    return {};
}

} // namespace

void CallGraph::addCubin(const Elf& cubin) {
    constexpr std::string_view code = ".text.";
    const auto symbols = readSymbols(cubin);
    for (const auto& symbol : symbols) {
        if (symbol.isFunction)
            m_defined.emplace(symbol.name);
        if (symbol.isKernel)
            m_kernels.emplace(symbol.name);
    }
    for (const auto& section : cubin.sections) {
        const auto owner = relocatedSection(section);
        const auto* table =
            owner.starts_with(".nv.global") || owner.starts_with(".nv.constant") ? cubin.find(owner) : nullptr;
        if (table == nullptr && !owner.starts_with(code))
            continue;
        std::map<std::uint64_t, std::string_view> users{{0, owner.substr(code.size())}};
        for (const auto& symbol : table != nullptr ? std::span(symbols) : std::span<const Symbol>()) {
            if (symbol.section != static_cast<std::size_t>(table - cubin.sections.data()) || symbol.size == 0)
                continue;
            // Once a module is loaded, a variable's address is no longer its offset in the section.
            if (symbol.address < table->bytes.size())
                users[symbol.address] = symbol.name;
            else
                m_callers[std::string(users[0])].emplace(symbol.name);
        }
        for (const auto& [offset, type, symbol] : readRelocations(section)) {
            if (symbol < symbols.size())
                m_callers[std::string(symbols[symbol].name)].emplace(std::prev(users.upper_bound(offset))->second);
        }
    }
}

void CallGraph::addPtx(std::string_view ptx) {
    std::string owner; // The function or variable that is being defined.
    std::string_view kind;
    int depth = 0;
    for (auto token = takeToken(ptx); !token.empty(); token = takeToken(ptx)) {
        if (depth == 0 && token == ".section")
            break; // Only debug information follows, which names every function.
        if (depth == 0 && owner.empty() &&
            (token == ".entry" || token == ".func" || token == ".global" || token == ".const")) {
            kind = token;
            owner = takeName(ptx);
        } else if (token == "{") {
            if (depth++ == 0)
                (kind == ".entry" ? m_kernels : m_defined).insert(owner);
        } else if (token == "}" || token == ";") {
            depth = std::max(0, depth - (token == "}" ? 1 : 0));
            if (depth == 0)
                owner.clear();
        } else if (!owner.empty() && isName(token)) {
            m_callers[std::string(token)].insert(owner);
        }
    }
}

bool CallGraph::hasDeviceRuntime() const {
    return std::ranges::any_of(m_defined, isLaunchFunction);
}

std::vector<std::string> CallGraph::launchers() const {
    std::vector<std::string> pending;
    for (const auto& [callee, callers] : m_callers) {
        if (isLaunchFunction(callee))
            pending.push_back(callee);
    }
    std::set<std::string> reached;
    std::set<std::string> kernels;
    while (!pending.empty()) {
        const auto function = std::move(pending.back());
        pending.pop_back();
        if (!reached.insert(function).second)
            continue;
        // A function that refers to a kernel does not call it, so the search ends at each kernel.
        if (m_kernels.contains(function))
            kernels.insert(function);
        else if (const auto callers = m_callers.find(function); callers != m_callers.end())
            pending.insert(pending.end(), callers->second.begin(), callers->second.end());
    }
    return {kernels.begin(), kernels.end()};
}

} // namespace warpglass::binary
