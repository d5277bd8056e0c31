#pragma once

#include "debugger/Debugger.h"
#include "link/HostStacks.h"
#include "link/Ledger.h"
#include "link/LibraryLink.h"
#include "session/Listener.h"

namespace warpglass::session {

/// The library inside a launched program, and all that it has reported.
class InjectedLibrary {
public:
    struct Setup {
        bool listsLaunches = false;
        /// Whether a recording of the session's traffic is to hold the modules. Only a rebuild needs them.
        bool recordsModules = true;
    };

    struct Fork {
        int child = 0;
        inject::Callers callers;
    };

    /// Puts the library and its channel into the folder, and has the launch preload it.
    static Result<std::unique_ptr<link::LibraryLink>> install(os::EventLoop& loop, const os::Path& folder,
                                                              std::string_view image, Launch& launch);

    InjectedLibrary(std::unique_ptr<link::LibraryLink> link, debugger::Debugger& debugger, Listener& listener,
                    Setup setup)
        : m_link(std::move(link)), m_debugger(debugger), m_listener(listener), m_setup(setup) {}

    /// Takes in what the library has reported, up to the next message that is about modules or is a question.
    /// After a question, the program waits until it is answered.
    Result<std::optional<inject::Message>> nextRequest();
    void answer(const inject::Answer& answer);
    /// Lists the last launch too, which is held back while the driver may still reject it.
    void listAllLaunches() { listLaunches(m_unlisted.size()); }

    link::LibraryLink& link() { return *m_link; }
    const link::Ledger& ledger() const { return m_ledger; }
    link::HostStacks& stacks() { return m_stacks; }
    /// The first few.
    const std::vector<Fork>& forks() const { return m_forks; }

private:
    void take(const inject::Message& message);
    void record(const inject::Message& message);
    void listLaunches(std::size_t count);

    std::unique_ptr<link::LibraryLink> m_link;
    debugger::Debugger& m_debugger;
    Listener& m_listener;
    Setup m_setup;
    link::Ledger m_ledger;
    link::HostStacks m_stacks;
    std::vector<Fork> m_forks;
    std::vector<inject::Launched> m_unlisted;
};

} // namespace warpglass::session
