#pragma once

#include "session/BreakpointTable.h"
#include "session/InjectedLibrary.h"

namespace warpglass::session {

/// A session debugs one process. This tells the user when a child of it does what they may have wanted to debug.
class ChildProcesses {
public:
    explicit ChildProcesses(Listener& listener) : m_listener(listener) {}

    /// Call regularly while the program runs. Reports each descendant that has begun to use the GPU.
    void watch(int program);
    /// Call at the program's end. Reports the breakpoints in host code that a forked child may have passed.
    void explainMisses(BreakpointTable& table, InjectedLibrary& library);

private:
    Listener& m_listener;
    std::set<int> m_reported;
    std::chrono::steady_clock::time_point m_nextLook;
};

} // namespace warpglass::session
