#pragma once

#include "core/Launch.h"
#include "os/TemporaryFolder.h"
#include "os/Terminal.h"
#include "session/Listener.h"
#include "session/TraceReader.h"

#include <fstream>

namespace warpglass::session {

/// One run of a program with no debugger: by itself, traced through CUPTI, or under Compute Sanitizer.
class ToolRun {
public:
    struct Setup {
        Launch launch; ///< It must have passed `checkLaunch`.
        Tool tool = Tool::Trace;
        std::string toolPath;
        std::string_view library; ///< The bytes of the injected library.
        os::Terminal::Echo echo = os::Terminal::Echo::On;
    };

    /// Nothing runs until `start`.
    static Result<std::unique_ptr<ToolRun>> prepare(os::EventLoop& loop, Listener& listener, Setup setup);

    Status start();
    bool isRunning() const { return m_process != nullptr; }
    /// Call regularly.
    void follow();
    /// Reports what there is so far, if the program is still running.
    void end(const Ending& ending);
    void type(std::string_view text, bool endOfInput);

private:
    ToolRun(Listener& listener, Setup setup) : m_listener(listener), m_setup(std::move(setup)) {}

    os::Path logPath() const { return m_scratch->path() / "log"; }
    Status injectTracer();
    Status wrapInSanitizer(os::EventLoop& loop);
    void readTrace();
    void conclude(Ending ending);

    Listener& m_listener;
    Setup m_setup;
    std::unique_ptr<os::TemporaryFolder> m_scratch;
    std::unique_ptr<os::Terminal> m_terminal;
    std::unique_ptr<os::Process> m_process;
    std::ifstream m_log;
    TraceReader m_reader;
};

} // namespace warpglass::session
