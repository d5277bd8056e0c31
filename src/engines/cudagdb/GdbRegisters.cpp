#include "engines/cudagdb/GdbRegisters.h"

#include "base/Text.h"

#include <algorithm>
#include <set>

namespace warpglass::cudagdb {
namespace {

std::optional<RegisterKind> kindOnGpu(std::string_view name, unsigned generals) {
    if (name == "pc")
        return RegisterKind::Address;
    const auto digits = std::min(name.size(), name.find_first_of("0123456789"));
    const auto stem = name.substr(0, digits);
    const auto number = parseNumber<unsigned>(name.substr(digits));
    const std::map<std::string_view, RegisterKind> kinds{{"R", RegisterKind::General},
                                                         {"P", RegisterKind::Predicate},
                                                         {"UR", RegisterKind::Uniform},
                                                         {"UP", RegisterKind::UniformPredicate}};
    // cuda-gdb 12 lists the constant PT as an eighth predicate.
    constexpr unsigned predicates = 7;
    if (!number || !kinds.contains(stem) || (stem == "R" && *number >= generals) ||
        (stem.ends_with('P') && *number >= predicates))
        return std::nullopt;
    return kinds.at(stem);
}

std::optional<RegisterKind> kindOnHost(std::string_view name, std::size_t number) {
    constexpr std::size_t upToFlags = 18;
    return number >= upToFlags ? std::nullopt
                               : std::optional(name == "rip" ? RegisterKind::Address : RegisterKind::General);
}

} // namespace

Result<std::map<std::size_t, Register>> GdbRegisters::list() {
    const bool onGpu = m_threads.selection().gpu.has_value();
    auto& names = m_names.at(onGpu ? 1 : 0);
    if (names.empty()) {
        WG_TRY(reply, m_channel.run("-data-list-register-names"));
        for (const auto& name : reply.results["register-names"].items)
            names.push_back(name.text);
    }
    // cuda-gdb gives 0 for a register that the kernel does not have. Every kernel has at least this many.
    unsigned generals = 8;
    WG_TRY(frames, onGpu ? m_threads.stack() : std::vector<Frame>());
    if (!frames.empty()) {
        WG_TRY(count, m_modules.registersOf(frames.back()));
        generals = count.value_or(generals);
    }
    std::map<std::size_t, Register> registers;
    std::set<std::string> seen;
    for (std::size_t number = 0; number < names.size(); ++number) {
        const auto kind = onGpu ? kindOnGpu(names[number], generals) : kindOnHost(names[number], number);
        if (kind && seen.insert(names[number]).second)
            registers[number] = {names[number], *kind};
    }
    return registers;
}

Result<std::vector<Register>> GdbRegisters::read(const std::optional<Warp>& warp) {
    WG_TRY(registers, list());
    std::string command = "-data-list-register-values --skip-unavailable x";
    for (auto& [number, each] : registers) {
        command += concat(" ", number);
        each.values.resize(warp ? lanesPerWarp : 1);
    }
    Commands commands;
    std::vector<unsigned> lanes;
    const auto& selection = m_threads.selection();
    for (unsigned lane = 0; lane < (warp ? lanesPerWarp : 1); ++lane) {
        if (warp && warp->stateOf(lane) == LaneState::Exited)
            continue;
        lanes.push_back(lane);
        commands.push_back(warp ? GdbThreads::switchCommand(warp->slot, lane) : m_threads.restoreCommand());
        commands.push_back(GdbThreads::frameCommand(selection.gpu ? 0 : selection.frame.level));
        commands.push_back(command);
    }
    WG_TRY(replies, m_threads.runAndRestore(std::move(commands)));
    for (std::size_t index = 0; index < lanes.size(); ++index) {
        for (const auto& item : replies[3 * index + 2].results["register-values"].items) {
            const auto found = registers.find(static_cast<std::size_t>(item["number"].toInt()));
            if (found != registers.end() && replies[3 * index].succeeded && parseHex(item["value"].text))
                found->second.values[lanes[index]] = item["value"].text;
        }
    }
    std::vector<Register> all;
    for (auto& [number, each] : registers)
        all.push_back(std::move(each));
    return all;
}

} // namespace warpglass::cudagdb
