#pragma once

#include "engine/Listener.h"
#include "engine/StopReader.h"

#include <set>

namespace warpglass::control {

/// Watches the program's files for signs that the user is not looking at what runs.
class ProgramWatch {
public:
    ProgramWatch(engine::StopReader& reader, engine::Listener& listener) : m_reader(reader), m_listener(listener) {}

    /// Takes the program's file as it is now for the one that runs.
    void begin(const std::string& program);
    /// Reports once that the file has changed since.
    void noticeRebuild();
    /// Host code records nothing of its sources, so the time of the file that holds it has to serve.
    void dateHostSource(const Focus& focus);

private:
    engine::StopReader& m_reader;
    engine::Listener& m_listener;
    std::string m_program;
    std::uint64_t m_programTime = 0; ///< Until the program's file has been seen to change.
    std::set<std::string> m_datedSources;
};

} // namespace warpglass::control
