#pragma once

#include "engine/Debuggee.h"
#include "engine/Listener.h"
#include "link/HostStacks.h"
#include "link/Ledger.h"
#include "link/LibraryLink.h"
#include "model/Launch.h"

namespace warpglass::link {

/// The library inside a launched program, and all that it has reported.
class InjectedLibrary {
public:
    struct Setup {
        bool listsLaunches = false;
        /// Whether a recording of the session's traffic is to hold the modules. Only a rebuild needs them.
        bool recordsModules = true;
        /// Both are set only while such a recording is being made.
        std::function<void(std::string_view encoded)> recordMessage;
        std::function<void()> recordAnswer;
    };

    struct Fork {
        int child = 0;
        inject::Callers callers;
    };

    /// Puts the library and its channel into the folder, and has the launch preload it.
    static Result<std::unique_ptr<LibraryLink>> install(platform::EventLoop& loop, const platform::Path& folder,
                                                        std::string_view image, Launch& launch);

    InjectedLibrary(std::unique_ptr<LibraryLink> link, const engine::Debuggee& debuggee, engine::Listener& listener,
                    Setup setup)
        : m_link(std::move(link)), m_debuggee(debuggee), m_listener(listener), m_setup(std::move(setup)) {}

    /// Takes in what the library has reported, up to the next message that is about modules or is a question.
    /// After a question, the program waits until it is answered.
    Result<std::optional<inject::Message>> nextRequest();
    void answer(const inject::Answer& answer);
    /// Keeps the program waiting until `releaseAnswer`, for changes that can be made only at a halt.
    void holdAnswer(const inject::Answer& answer) { m_heldAnswer = answer; }
    bool isAnswerHeld() const { return m_heldAnswer.has_value(); }
    void releaseAnswer();
    /// Lists the last launch too, which is held back while the driver may still reject it.
    void listAllLaunches() { listLaunches(m_unlisted.size()); }

    LibraryLink& link() { return *m_link; }
    const Ledger& ledger() const { return m_ledger; }
    HostStacks& stacks() { return m_stacks; }
    /// The first few.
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
