#include "debugger/TornVariables.h"

#include "core/Expression.h"
#include "core/Text.h"
#include "debugger/Evaluation.h"
#include "debugger/Modules.h"
#include "debugger/Threads.h"

#include <algorithm>

namespace warpglass::debugger {
namespace {

/// Takes the refusal of a variable's address, which ends in "register $R4/$R5", or in "register $R5" with one half.
std::optional<unsigned> onlyRegisterIn(const Reply& address) {
    const auto refusal = concat(address.succeeded ? "" : address.message(), "\n");
    const auto registers = between(refusal, "which is in register ", "\n").value_or("");
    return parseNumber<unsigned>(registers.substr(std::min(registers.find_first_of("0123456789"), registers.size())));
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
    const auto first = std::ssize(commands);
    // Not `info address`, which can crash a cuda-gdb older than 13.1.
    for (const auto& name : names) {
        for (const auto& question : {"&" + name, "sizeof " + name, concat("(int)(&", name, " == &this->", name, ")")})
            commands.push_back(evaluateCommand(question));
    }
    if (!toLane.empty())
        std::ranges::move(m_threads.restoreCommands(), std::back_inserter(commands));
    WG_TRY(replies, m_channel.runAll(commands));

    std::vector<std::string> members;
    for (auto reply = replies.begin() + first; const auto& name : names) {
        const auto onlyRegister = onlyRegisterIn(*reply++);
        const bool isWide = numberIn(valueOf(*reply++)) == sizeof(std::uint64_t);
        known.isTorn[name] = isWide && onlyRegister && known.registers.contains(*onlyRegister);
        if (numberIn(valueOf(*reply++)) == 1U)
            members.push_back(name);
    }
    for (const auto& member : members)
        known.isTorn[member] = known.isTorn["this"];
    return Done{};
}

} // namespace warpglass::debugger
