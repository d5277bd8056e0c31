#pragma once

#include "engine/Debuggee.h"
#include "engine/Listener.h"
#include "link/HostStacks.h"
#include "link/Ledger.h"
#include "link/LibraryLink.h"
#include "model/Launch.h"

namespace warpglass::link {

/// The agent's view of the library inside a launched program: the link to it, and everything that it has reported.
class InjectedLibrary {
public:
    struct Setup {
        bool listsLaunches = false;
        /// Whether a recording of the session's traffic includes the modules' images, which only a rebuild needs.
        bool recordsModules = true;
        /// These two callbacks are set only while the traffic is being recorded.
        std::function<void(std::string_view encoded)> recordMessage;
        std::function<void()> recordAnswer;
    };

    struct Fork {
        int child = 0;
        inject::Callers callers;
    };

    /// Writes the library and its channel into the folder, and adds the library to the launch's `LD_PRELOAD`.
    static Result<std::unique_ptr<LibraryLink>> install(platform::EventLoop& loop, const platform::Path& folder,
                                                        std::string_view image, Launch& launch);

    InjectedLibrary(std::unique_ptr<LibraryLink> link, const engine::Debuggee& debuggee, engine::Listener& listener,
                    Setup setup)
        : m_link(std::move(link)), m_debuggee(debuggee), m_listener(listener), m_setup(std::move(setup)) {}

    /// Processes the library's messages up to the next one that is a question or concerns a module, and returns that.
    /// After a question, the program waits until `answer` is called.
    Result<std::optional<inject::Message>> nextRequest();
    void answer(const inject::Answer& answer);
    /// Keeps the program waiting until `releaseAnswer`, for changes that can be made only at a halt.
    void holdAnswer(const inject::Answer& answer) { m_heldAnswer = answer; }
    bool isAnswerHeld() const { return m_heldAnswer.has_value(); }
    void releaseAnswer();
    /// Reports all pending launches to the listener, even the last, which is held back while the driver may reject it.
    void listAllLaunches() { listLaunches(m_unlisted.size()); }

    LibraryLink& link() { return *m_link; }
    const Ledger& ledger() const { return m_ledger; }
    HostStacks& stacks() { return m_stacks; }
    /// Returns the first 8 children that the program has forked, leaving out the driver's.
    const std::vector<Fork>& forks() const { return m_forks; }

private:
    void take(const inject::Message& message);
    void record(const inject::Message& message);
    void listLaunches(std::size_t count);

    std::unique_ptr<LibraryLink> m_link;
    const engine::Debuggee& m_debuggee;
    engine::Listener& m_listener;
    Setup m_setup;
    Ledger m_ledger;
    HostStacks m_stacks;
    std::optional<inject::Answer> m_heldAnswer;
    std::vector<Fork> m_forks;
    std::vector<inject::Launched> m_unlisted;
};

} // namespace warpglass::link
