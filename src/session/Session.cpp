#include "session/Session.h"

#include "core/Text.h"
#include "debugger/Toolkit.h"
#include "log/Log.h"
#include "probes/SourceTexts.h"
#include "session/ConsoleRules.h"
#include "session/Inputs.h"
#include "session/LibraryFindings.h"

namespace warpglass::session {

using debugger::Debugger;

Session::Engine::Engine(Started started, Listener& listener, Setup setup, bool isLive)
    : debugger(std::move(started.debugger)),
      library(started.link
                  ? std::make_unique<InjectedLibrary>(std::move(started.link), *debugger, listener,
                                                      InjectedLibrary::Setup{setup.listsLaunches, setup.probing.isOn})
                  : nullptr),
      launches(*debugger, library.get()), guard(*debugger, listener, std::move(setup.guard)), grids(*debugger),
      breakpoints(*debugger, guard, listener), focus(*debugger),
      modules(*debugger, guard, listener, std::move(started.tools)),
      ledger(*debugger, library.get(), launches, modules),
      probing({*debugger, breakpoints, listener, modules, launches, library.get()}, std::move(setup.probing)),
      apiErrors(*debugger, listener, setup.launch.program),
      hangs(*debugger, listener, isLive ? explain::Samples::Two : explain::Samples::One),
      run({*debugger, breakpoints, guard, grids, focus, probing, apiErrors, hangs, launches, ledger, listener}),
      children(listener), launch(std::move(setup.launch)), listsLaunches(setup.listsLaunches && !library) {}

Result<std::unique_ptr<Session>> Session::create(Listener& listener, Origin origin) {
    std::unique_ptr<Session> session(new Session(listener, origin));
    WG_TRY(scratch, os::TemporaryFolder::create());
    session->m_scratch = std::move(scratch);
    return session;
}

Result<std::unique_ptr<Session>> Session::load(const Context& context, Setup setup, os::Terminal::Echo echo) {
    const bool served = !setup.server.address.empty();
    WG_TRY(session, create(context.listener, served ? Origin::Served : Origin::Launched));
    if (!served) {
        const auto print = [&listener = context.listener](std::string_view text) { listener.programPrinted(text); };
        WG_TRY(terminal, os::Terminal::open(context.loop, echo, print));
        session->m_terminal = std::move(terminal);
    }
    context.listener.report({"Reading the program's symbols"});
    WG_CHECK(session->startDebugger(context, std::move(setup)));
    if (served) {
        context.listener.report({"Connecting to cuda-gdbserver"});
        WG_CHECK(session->m_engine->debugger->connect());
    }
    WG_CHECK(session->m_engine->guard.foretell());
    return std::move(session);
}

Result<std::unique_ptr<Session>> Session::attach(const Context& context, Setup setup) {
    WG_TRY(session, create(context.listener, Origin::Attached));
    context.listener.report({"Attaching"});
    WG_CHECK(session->startDebugger(context, std::move(setup)));
    auto& engine = *session->m_engine;
    WG_TRY(halt, engine.debugger->awaitAttach());
    engine.breakpoints.noteProgramStarted();
    WG_CHECK(session->followHalt(halt));
    return std::move(session);
}

Result<std::unique_ptr<Session>> Session::openDump(const Context& context, const std::string& path) {
    WG_TRY(session, create(context.listener, Origin::Dump));
    WG_TRY(dump, prepareDump(path, session->m_scratch->path(), context.listener));
    context.listener.report({"Reading the dump"});
    WG_CHECK(session->startDebugger(context, {}));

    const auto halt = session->m_engine->debugger->openDump(dump);
    if (!halt && halt.error().kind != ErrorKind::Cancelled)
        return Error{halt.error().kind, concat(path, " could not be opened. ", halt.error().message)};
    WG_CHECK(halt);
    if (!halt->selection.gpu)
        return badInput(concat(path, " holds no GPU threads: no kernel was running when it was written."));
    WG_CHECK(session->follow(session->m_engine->run.handle(*halt)));
    return std::move(session);
}

Status Session::startDebugger(const Context& context, Setup setup) {
    WG_TRY(cudaGdb, context.findCudaGdb());
    auto launch = setup.launch;
    auto link = setup.library.empty()
                    ? std::unique_ptr<link::LibraryLink>()
                    : InjectedLibrary::install(context.loop, m_scratch->path(), setup.library, launch);
    if (!link && link.error().kind != ErrorKind::Unavailable)
        return link.error();
    if (!link) {
        m_listener.found(libraryNotLoadedFinding(link.error().message));
        setup.probing.isOn = false;
        setup.probing.whyOff = link.error().message;
    }
    WG_TRY(started, Debugger::start(context.loop, m_listener,
                                    {cudaGdb, m_scratch->path(), std::move(launch), setup.processId, setup.server}));
    const auto folder = setup.library.empty() ? os::Path() : os::privateCache("probes");
    const probes::Cache cache(folder ? *folder : os::Path());
    ModuleShop::Tools tools{context.loop, debugger::toolSearchPath(cudaGdb), cache, {cache, setup.launch.env}};
    m_engine = std::make_unique<Engine>(
        Engine::Started{std::move(started), link ? std::move(*link) : nullptr, std::move(tools)}, m_listener,
        std::move(setup), m_origin != Origin::Dump);
    return Done{};
}

void Session::end(Ending ending) {
    if (std::exchange(m_state, State::Ended) == State::Ended)
        return;
    log::info(concat("The session ends. ", ending.failure.value_or("")));
    if (m_origin == Origin::Attached && !ending.exitCode && !m_engine->debugger->loss()) {
        const auto detached = m_engine->debugger->detach();
        ending.detached = static_cast<bool>(detached);
        if (!detached && detached.error().kind != ErrorKind::WrongState)
            ending.failure = "Detaching failed, and the process may be left stopped. " + detached.error().message;
    }
    m_engine.reset();
    if (m_terminal) {
        m_terminal->endProgram();
        m_terminal->drain();
    }
    m_terminal.reset();
    m_scratch.reset();
    probes::SourceTexts::instance().clear();
    m_listener.report({});
    m_listener.ended(ending);
}

Status Session::requireStopped() const {
    if (m_state == State::Stopped)
        return Done{};
    return Error{ErrorKind::WrongState,
                 m_state == State::Running ? "The program is running. Pause it first." : "No program is stopped."};
}

Status Session::requireLiveStop() const {
    WG_CHECK(requireStopped());
    if (!isLive())
        return Error{ErrorKind::WrongState, "A dump is a record of one moment: it can neither run nor be changed."};
    return Done{};
}

Status Session::setBreakpoints(const std::vector<Breakpoint>& breakpoints) {
    if (!isLive())
        return Done{};
    m_engine->breakpoints.setWanted(breakpoints);
    return applyBreakpoints();
}

Status Session::debugAnyway() {
    if (!isLive())
        return Done{};
    m_engine->guard.debugAnyway();
    m_engine->breakpoints.reassess();
    return applyBreakpoints();
}

Status Session::recheckDisplays() {
    if (m_engine->guard.reason().empty())
        return Done{};
    WG_CHECK(m_engine->guard.reconsider());
    m_engine->breakpoints.reassess();
    return applyBreakpoints();
}

Status Session::applyBreakpoints() {
    m_engine->run.forgetTests();
    if (m_state == State::Stopped)
        WG_CHECK(m_engine->probing.noteStop());
    if (m_state != State::Running)
        return m_engine->probing.sync();
    m_engine->run.interruptBriefly();
    return Done{};
}

/// One that fails is only reported, as files from elsewhere hold many that cuda-gdb has dropped.
Status Session::runOwnCommands() {
    for (const auto& command : m_engine->launch.commands) {
        const auto checked = checkConsoleCommand(command);
        WG_TRY(answer, checked ? m_engine->debugger->console(command)
                               : Debugger::ConsoleAnswer{.text = checked.error().message + '\n'});
        m_listener.debuggerPrinted(concat("(cuda-gdb) ", command, "\n", answer.text));
    }
    return m_engine->launch.commands.empty() ? Status(Done{})
                                             : m_engine->breakpoints.adoptConsoleEdits(BreakpointTable::Lifetime::Run);
}

Status Session::start() {
    if (m_state != State::Loaded)
        return Error{ErrorKind::WrongState, "The program has been started already."};
    WG_CHECK(runOwnCommands());
    WG_CHECK(m_engine->grids.watchParents(m_engine->guard.launchersToWatch()));
    WG_CHECK(m_engine->probing.watch());
    m_engine->breakpoints.wantReports(true, m_engine->listsLaunches);
    WG_CHECK(m_engine->breakpoints.sync());
    m_programTime = os::modificationTime(m_engine->launch.program);
    m_engine->breakpoints.noteProgramStarted();
    if (auto started = m_engine->debugger->run(m_terminal ? m_terminal->path() : ""); !started) {
        if (started.error().kind == ErrorKind::Failed && contains(started.error().message, "ptrace"))
            reportUnavailable(started.error().message);
        return started;
    }
    if (m_terminal)
        m_terminal->noteProgram();
    noteRunning();
    return Done{};
}

Status Session::proceed() {
    WG_CHECK(requireLiveStop());
    return follow(m_engine->run.proceed());
}

Status Session::resumeAll() {
    WG_CHECK(requireLiveStop());
    return follow(m_engine->run.resumeAll());
}

Status Session::step(StepKind kind) {
    WG_CHECK(requireLiveStop());
    return follow(m_engine->run.step(kind));
}

Status Session::runTo(const std::string& file, int line) {
    WG_CHECK(requireLiveStop());
    return follow(m_engine->run.runTo(file, line));
}

Status Session::pause() {
    if (m_state == State::Running)
        m_engine->run.pause();
    return Done{};
}

Result<Focus> Session::moveFocus(const FocusTarget& target) {
    WG_CHECK(requireStopped());
    if (target.hostThread && !isLive())
        return badInput("A GPU dump has no host threads.");
    WG_TRY(before, m_engine->focus.current());
    auto moved = m_engine->focus.moveTo(target);
    if (moved || !target.mayRun || !isLive())
        return moved;
    WG_TRY(isToCome, m_engine->focus.isYetToStart(target));
    if (!isToCome)
        return moved;
    if (const auto running = follow(m_engine->run.runToBlock(*target.block, target.thread)); !running)
        return Error{running.error().kind,
                     concat("Block (", toString(*target.block), ") has not started yet. ", running.error().message)};
    return before;
}

Result<Focus> Session::moveFocus(Direction direction) {
    WG_CHECK(requireStopped());
    return m_engine->focus.moveToWarp(direction);
}

Status Session::finishCapture() {
    WG_CHECK(requireLiveStop());
    return m_engine->probing.finishCapture();
}

Status Session::saveDump(const std::string& path) {
    WG_CHECK(requireLiveStop());
    WG_TRY(kernels, m_engine->debugger->gpu().kernels());
    if (!anyResident(kernels))
        return badInput("No kernel is on the GPU now, so a GPU dump would hold no threads.");
    m_listener.report({"Writing the dump"});
    return m_engine->debugger->saveDump(os::absolute(path));
}

Result<std::vector<std::string>> Session::sourceFiles() {
    return m_engine->debugger->sourceFiles();
}

Result<Session::ConsoleResult> Session::console(const std::string& command) {
    WG_CHECK(requireStopped());
    WG_CHECK(checkConsoleCommand(command));
    // Run by cuda-gdb's console, these could not be taken up again after a halt that the user is not to see.
    if (const auto kind = stepAskedBy(command); isLive() && (kind || asksToContinue(command))) {
        WG_CHECK(kind ? step(*kind) : resumeAll());
        return ConsoleResult{{.succeeded = true, .resumed = true}, std::nullopt};
    }
    // What is still to be applied would pass for the user's edit.
    if (isLive())
        WG_CHECK(m_engine->probing.sync());
    WG_TRY(answer, m_engine->debugger->console(command));
    m_engine->run.forgetTests();
    if (answer.resumed) {
        m_engine->run.noteConsoleMotion();
        noteRunning();
        return ConsoleResult{answer, std::nullopt};
    }
    processEvents();
    if (!m_engine)
        return ConsoleResult{answer, std::nullopt};
    if (isLive())
        WG_CHECK(m_engine->breakpoints.adoptConsoleEdits(BreakpointTable::Lifetime::Saved));
    WG_CHECK(m_engine->debugger->threads().requery());
    WG_TRY(focus, m_engine->focus.current());
    return ConsoleResult{answer, focus};
}

Status Session::type(std::string_view text, bool endOfInput) {
    if (!m_terminal)
        return Error{ErrorKind::WrongState, "Only a program that Warpglass has launched takes input here."};
    m_terminal->type(text);
    if (endOfInput)
        m_terminal->endInput();
    return Done{};
}

} // namespace warpglass::session
