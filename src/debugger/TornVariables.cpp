#include "debugger/TornVariables.h"

#include "core/Expression.h"
#include "core/Text.h"
#include "debugger/Modules.h"
#include "debugger/Threads.h"

#include <algorithm>

namespace warpglass::debugger {
namespace {

/// Takes "Symbol "p" is a variable in %rd1.", or a line such as "Range 0x460-0x4f0: a variable in %rd1" for each place.
bool isKeptIn(std::string_view places, const std::set<std::string>& registers, const Frame& frame) {
    // A caller is still in its call, which ends at the frame's address.
    const auto earliest = frame.address - (frame.level > 0 ? 1 : 0);
    for (const auto line : split(places, '\n')) {
        const auto start = parseHex(between(line, "Range ", "-").value_or(""));
        const auto end = parseHex(between(line, "-", ":").value_or(""));
        if (start && end && (*start > frame.address || *end <= earliest))
            continue;
        for (const auto word : split(line, ' ')) {
            if (registers.contains(std::string(word.substr(0, word.find_first_of(".,")))))
                return true;
        }
    }
    return false;
}

} // namespace

Result<TornVariables::Known*> TornVariables::knownAt(const Frame& frame) {
    WG_TRY(module, m_modules.fileAt(frame.address, frame.function));
    const std::tuple place(module, frame.address, frame.function);
    if (!m_known.contains(place)) {
        WG_TRY(registers, m_modules.tornRegistersAt(frame));
        m_known[place].registers = std::move(registers);
    }
    return &m_known[place];
}

Result<bool> TornVariables::mayBeIn(const Frame& frame) {
    WG_TRY(known, knownAt(frame));
    return !known->registers.empty();
}

Result<std::set<std::string>> TornVariables::usersAmong(const std::vector<std::string>& expressions, const Frame& frame,
                                                        const std::string& toLane) {
    std::set<std::string> users;
    if (expressions.empty())
        return users;
    WG_TRY(known, knownAt(frame));
    if (known->registers.empty())
        return users;

    std::set<std::string> names{"this"};
    for (const auto& expression : expressions) {
        for (const auto name : scopedNamesIn(expression))
            names.emplace(name);
    }
    WG_CHECK(learn(*known, std::move(names), frame, toLane));
    for (const auto& expression : expressions) {
        if (std::ranges::any_of(scopedNamesIn(expression), [&](auto name) { return known->isTorn[std::string(name)]; }))
            users.insert(expression);
    }
    return users;
}

Status TornVariables::learn(Known& known, std::set<std::string> names, const Frame& frame, const std::string& toLane) {
    std::erase_if(names, [&](const std::string& name) { return known.isTorn.contains(name); });
    if (names.empty())
        return Done{};
    Commands commands;
    if (!toLane.empty())
        commands = {toLane, concat("-stack-select-frame ", frame.level)};
    const auto first = commands.size();
    for (const auto& name : names)
        commands.push_back(consoleCommand("info address " + name));
    if (!toLane.empty())
        std::ranges::move(m_threads.restoreCommands(), std::back_inserter(commands));
    WG_TRY(replies, m_channel.runAll(commands));

    std::vector<std::string> members;
    for (auto index = first; const auto& name : names) {
        const auto& places = replies[index++].console;
        known.isTorn[name] = isKeptIn(places, known.registers, frame);
        if (contains(places, "is a field of the local class variable"))
            members.push_back(name);
    }
    for (const auto& member : members)
        known.isTorn[member] = known.isTorn["this"];
    return Done{};
}

} // namespace warpglass::debugger
