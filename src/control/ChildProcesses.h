#pragma once

#include "breakpoints/BreakpointTable.h"
#include "link/InjectedLibrary.h"

namespace warpglass::control {

/// A session debugs one process. This class tells the user when a child process does what they may want to debug.
class ChildProcesses {
public:
    explicit ChildProcesses(engine::Listener& listener) : m_listener(listener) {}

    /// Reports up to 8 descendants of the running program that have begun to use the GPU.
    void watch(int program);
    /// At the program's end, reports the breakpoints in host code that a forked child may have passed.
    void explainMisses(breakpoints::BreakpointTable& table, link::InjectedLibrary& library);

private:
    engine::Listener& m_listener;
    std::set<int> m_reported;
    std::chrono::steady_clock::time_point m_nextLook;
};

} // namespace warpglass::control
