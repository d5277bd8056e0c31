#pragma once

#include "engine/Listener.h"
#include "engine/StopReader.h"

#include <set>

namespace warpglass::control {

/// Warns when the program or its sources have changed since the code that runs was built.
class ProgramWatch {
public:
    ProgramWatch(engine::StopReader& reader, engine::Listener& listener) : m_reader(reader), m_listener(listener) {}

    /// Records the modification time of the program that is starting.
    void begin(const std::string& program);
    /// Reports, once, that the program's file has been replaced.
    void noticeRebuild();
    /// Reports when a host source was built. Host code does not record that, so its binary's modification time is used.
    void dateHostSource(const Focus& focus);

private:
    engine::StopReader& m_reader;
    engine::Listener& m_listener;
    std::string m_program;
    std::uint64_t m_programTime = 0; ///< It is reset to 0 once a change has been reported.
    std::set<std::string> m_datedSources;
};

} // namespace warpglass::control
