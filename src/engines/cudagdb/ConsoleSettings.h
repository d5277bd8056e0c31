#pragma once

#include "base/Result.h"

#include <map>
#include <vector>

namespace warpglass::cudagdb {

class MiChannel;

/// What to put back after lifting "print elements" and "max-value-size".
constexpr auto usualElements = "200";
constexpr auto usualValueSize = "65536";

/// Keeps to the console those of cuda-gdb's settings that change what an expression means or how a value is written.
/// With a user's `set radix 16` in force, for one, our request for element 12 would be answered with element 18.
class ConsoleSettings {
public:
    explicit ConsoleSettings(MiChannel& channel) : m_channel(channel) {}

    /// Sets those of ours that differ from cuda-gdb's defaults. A plain gdb refuses the first command.
    static std::vector<std::string> startCommands();

    /// Call before a console command: puts the user's choices in force.
    Status enter();
    /// Call after it, unless it resumed the program: notes what it changed.
    Status remember();
    /// Call last: puts ours back. Does not wait, as cuda-gdb reads nothing while a console command runs the program.
    void leave();

private:
    MiChannel& m_channel;
    std::map<std::string, std::string> m_chosen{{"print frame-arguments", "scalars"}};
};

} // namespace warpglass::cudagdb
