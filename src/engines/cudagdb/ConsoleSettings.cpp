#include "engines/cudagdb/ConsoleSettings.h"

#include "base/Text.h"
#include "engines/cudagdb/KernelNames.h"
#include "engines/cudagdb/MiChannel.h"

#include <algorithm>
#include <array>

namespace warpglass::cudagdb {
namespace {

struct Setting {
    const char* name;
    const char* ours;
    bool setAtStart = false;
    bool holdsInConsole = false; ///< The user's choice is not put in force.
};

/// The first two decide how the numbers in the others are read.
constexpr std::array settings{
    Setting{"language", "auto"},
    Setting{"input-radix", "0xa"},
    Setting{"backtrace limit", "unlimited"},
    // It would show a register's last known content as the variable's value.
    Setting{.name = "cuda ptx_cache", .ours = "off", .setAtStart = true},
    Setting{"max-value-size", usualValueSize},
    Setting{.name = "may-call-functions", .ours = "off", .setAtStart = true},
    // With the ranges that `MemoryGuard` declares, it would make all other memory unreadable.
    Setting{.name = "mem inaccessible-by-default", .ours = "off", .setAtStart = true, .holdsInConsole = true},
    Setting{"print address", "on"},
    Setting{"print array", "off"},
    Setting{"print array-indexes", "off"},
    Setting{"print characters", "elements"},
    Setting{"print elements", usualElements},
    // Listing a frame's arguments is half the cost of a focus switch.
    Setting{.name = "print frame-arguments", .ours = "presence", .setAtStart = true},
    Setting{"print max-depth", "20"},
    Setting{"print null-stop", "off"},
    Setting{"print pretty", "off"},
    Setting{.name = "print repeats", .ours = "unlimited", .setAtStart = true},
};

std::string setCommand(std::string_view name, std::string_view value) {
    return concat("-gdb-set ", name, " ", value);
}

} // namespace

Commands ConsoleSettings::startCommands() {
    Commands commands;
    for (const auto& setting : settings) {
        if (setting.setAtStart)
            commands.push_back(setCommand(setting.name, setting.ours));
    }
    std::ranges::move(KernelNames::startCommands(), std::back_inserter(commands));
    return commands;
}

Status ConsoleSettings::enter() {
    Commands commands;
    for (auto setting = settings.rbegin(); setting != settings.rend(); ++setting) {
        if (const auto chosen = m_chosen.find(setting->name); chosen != m_chosen.end() && !setting->holdsInConsole)
            commands.push_back(setCommand(setting->name, chosen->second));
    }
    WG_CHECK(m_channel.runAll(commands));
    return Done{};
}

Status ConsoleSettings::remember() {
    Commands commands;
    for (const auto& setting : settings)
        commands.push_back(concat("-gdb-show ", setting.name));
    WG_TRY(replies, m_channel.runAll(commands));
    for (std::size_t index = 0; index < settings.size(); ++index) {
        if (replies[index].succeeded && replies[index].results.has("value"))
            m_chosen[settings[index].name] = replies[index].results["value"].text;
    }
    return Done{};
}

void ConsoleSettings::leave() {
    for (const auto& setting : settings)
        m_channel.post(setCommand(setting.name, setting.ours));
}

} // namespace warpglass::cudagdb
