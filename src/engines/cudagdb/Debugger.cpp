#include "engines/cudagdb/Debugger.h"

#include "base/SourcePath.h"
#include "base/Text.h"
#include "engines/cudagdb/Decoders.h"
#include "engines/cudagdb/Toolkit.h"
#include "log/Log.h"
#include "platform/ProcessTable.h"
#include "platform/Starter.h"
#include "platform/TemporaryFolder.h"

#include <algorithm>

namespace warpglass::cudagdb {
namespace {

using namespace std::chrono_literals;

platform::Command commandFor(const Debugger::Setup& setup) {
    // Nothing that lies beside a program or a dump may be run, and nothing is fetched from the network.
    platform::Command command{
        .arguments = {setup.cudaGdb, "-nx", "-q", "--interpreter=mi3", "-iex", "set auto-load off"},
        .env = {{"SHELL", "/bin/sh"}, {"PATH", toolSearchPath(setup.cudaGdb)}},
        .cwd = setup.launch.cwd};
    if (!setup.launch.program.empty())
        command.arguments.push_back("--se=" + setup.launch.program);
    // Attaching by a command crashes cuda-gdb, and ends the process. Once attached, it takes no change of mi-async.
    const auto* attached = std::get_if<origin::Attached>(&setup.origin);
    if (attached != nullptr)
        command.arguments.insert(
            command.arguments.end(),
            {"-iex", "set mi-async on", "-iex", "set debuginfod enabled off", "-p", concat(attached->processId)});
    command.mayCleanUp = attached != nullptr;
    // The driver's part inside cuda-gdb must see the same GPUs and the same temporary folder as the program.
    for (const auto& [name, value] : setup.launch.env) {
        if (name == "TMPDIR" || name == "CUDA_VISIBLE_DEVICES" || name == "CUDA_DEVICE_ORDER")
            command.env[name] = value;
    }
    return command;
}

platform::Path tempFolderOfCudaGdb(const Launch& launch, int processId) {
    const auto named = launch.env.contains("TMPDIR") ? launch.env.at("TMPDIR") : platform::environmentValue("TMPDIR");
    return platform::Path(named.starts_with('/') ? named : "/tmp") / "cuda-dbg" / concat(processId);
}

DebugServer serverOf(const Debugger::Setup& setup) {
    const auto* served = std::get_if<origin::Served>(&setup.origin);
    return served != nullptr ? served->server : DebugServer{};
}

constexpr std::string_view barrierWarning = "other than the current warp had to be single-stepped";

const Commands initialSettings{
    "-gdb-set mi-async on",
    "-gdb-set confirm off",
    "-gdb-set breakpoint pending on",
    "-gdb-set debuginfod enabled off",
    consoleCommand("handle SIGPIPE SIGUSR1 SIGUSR2 nostop noprint pass"), // Programs use these in their normal work.
    "-gdb-set print thread-events off",
};

} // namespace

Result<std::unique_ptr<Debugger>> Debugger::start(platform::EventLoop& loop, Supervisor& supervisor, Setup setup) {
    log::info(concat("Starting ", setup.cudaGdb.native(), " ", setup.launch.program));
    setup.launch = Follower::throughSeeker(std::move(setup.launch), setup.scratch);
    WG_TRY(process, platform::Process::start(commandFor(setup)));
    platform::TemporaryFolder::alsoRemove(setup.scratch, tempFolderOfCudaGdb(setup.launch, process->id()));
    auto channel = std::make_unique<MiChannel>(loop, std::move(process), supervisor);
    std::unique_ptr<Debugger> debugger(new Debugger(std::move(channel), std::move(setup)));
    auto commands = ConsoleSettings::startCommands();
    commands.insert(commands.end(), initialSettings.begin(), initialSettings.end());
    WG_TRY(replies, debugger->m_channel->runAll(commands));
    if (!replies[0].succeeded)
        return Error{ErrorKind::Unavailable,
                     concat(debugger->m_setup.cudaGdb.native(), " is not cuda-gdb: it knows no CUDA.")};
    debugger->m_startupLog = replies[0].log;
    return debugger;
}

Debugger::Debugger(std::unique_ptr<MiChannel> channel, Setup setup)
    : m_channel(std::move(channel)), m_setup(std::move(setup)),
      m_inferior(*m_channel, m_setup.scratch, m_setup.launch.program, serverOf(m_setup)) {}

Debugger::~Debugger() {
    // A start that was cancelled may have attached anyway.
    if (m_isAttached && !fatalError())
        static_cast<void>(detach());
}

Status Debugger::run(const std::string& terminal) {
    WG_CHECK(m_linked.watch(m_setup.launch.program));
    if (std::holds_alternative<origin::Served>(m_setup.origin))
        return resume();
    WG_TRY(starter, platform::starterCommand(m_setup.launch, m_setup.scratch));
    // The # makes a comment of the command line that cuda-gdb appends.
    WG_CHECK(m_channel->run(concat("-gdb-set exec-wrapper ", joinArguments(starter), " #")));
    WG_CHECK(m_channel->run("-inferior-tty-set " + terminal));
    WG_CHECK(m_follower.catchExec());
    WG_TRY(replies, m_channel->runAll({"-exec-run"}));
    if (!replies[0].succeeded)
        return failure(concat("The program could not be started: ", trim(replies[0].log + replies[0].message())));
    m_running = true;
    return Done{};
}

Result<Halt> Debugger::awaitAttach() {
    if (auto halt = awaitHalt(); halt || halt.error().kind != ErrorKind::WrongState) {
        if (halt && halt->cause != Halt::Cause::GpuException)
            halt->cause = Halt::Cause::Interrupt;
        return halt;
    }
    return failure(concat("cuda-gdb could not attach. ", trim(m_startupLog)));
}

Status Debugger::connect() {
    const auto server = serverOf(m_setup);
    // By default cuda-gdb tries a port that refuses for 15 s more.
    WG_CHECK(m_channel->run("-gdb-set tcp auto-retry off"));
    WG_CHECK(m_channel->run("-gdb-set remotetimeout 10"));
    if (!server.sysroot.empty())
        WG_CHECK(m_channel->run("-gdb-set sysroot " + platform::absolute(server.sysroot).native()));
    WG_TRY(reply, m_channel->runInterruptibly("-target-select remote tcp:" + server.address));
    if (!reply.succeeded)
        return failure(
            concat("cuda-gdb could not connect to cuda-gdbserver at ", server.address, ". ", reply.message()));
    WG_CHECK(awaitHalt());
    return Done{};
}

/// Waits for a halt, and discards all other events. Fails with `WrongState` when there is no process.
Result<Halt> Debugger::awaitHalt() {
    while (true) {
        while (const auto event = takeEvent()) {
            if (const auto* halt = std::get_if<Halt>(&*event))
                return *halt;
        }
        if (m_inferior.id() == 0)
            return Error{ErrorKind::WrongState, "The program has ended."};
        WG_CHECK(m_channel->awaitRecord());
    }
}

Status Debugger::detach() {
    m_isAttached = false;
    m_channel->keepWaitingFor(20s);
    while (takeEvent()) {
    }
    // A command that resumes the program may have been sent and then abandoned, so cuda-gdb is asked for the state.
    if (!m_runByConsole) {
        WG_TRY(reply, m_channel->run("-thread-info"));
        m_running = std::ranges::any_of(reply.results["threads"].items,
                                        [](const mi::Value& thread) { return thread["state"].text == "running"; });
    }
    if (m_running) {
        interrupt();
        WG_CHECK(awaitHalt());
    }
    WG_CHECK(m_guard.lower());
    WG_CHECK(m_channel->runAll({consoleCommand("delete")}));
    // An interrupt that another halt overtook is still pending, and would kill the process once it is detached.
    for (int tries = 0; tries < 3 && platform::hasPendingInterrupt(m_inferior.id()); ++tries) {
        WG_CHECK(resume());
        WG_CHECK(awaitHalt());
    }
    // cuda-gdb releases the GPU by calling a function in the driver.
    WG_CHECK(m_channel->run("-gdb-set may-call-functions on"));
    WG_CHECK(m_channel->run("-target-detach"));
    log::info("Detached.");
    return Done{};
}

Result<std::optional<Halt>> Debugger::examine(const Halt& halt, bool hasUnfinishedLaunch) {
    // A failed repair must neither leave SIGURG halting the program nor hide a GPU fault, so it is reported last.
    const auto repaired = halt.cause == Halt::Cause::Breakpoint ? m_linked.repairAt(halt, m_inferior) : Done{};
    WG_TRY(fault, m_hiddenFaults.findAt(halt, hasUnfinishedLaunch));
    if (!fault)
        WG_CHECK(repaired);
    return fault;
}

Result<GdbConsole::Answer> Debugger::console(const std::string& command) {
    WG_TRY(answer, m_console.run(command));
    m_running = m_runByConsole = answer.resumed;
    return std::move(answer);
}

Status Debugger::resume() {
    return move("-exec-continue");
}

Status Debugger::step(StepKind kind) {
    constexpr std::array commands{"-exec-next", "-exec-step", "-exec-finish", "-exec-next-instruction",
                                  "-exec-step-instruction"};
    return move(commands.at(static_cast<std::size_t>(kind)));
}

Status Debugger::move(const std::string& command) {
    WG_CHECK(m_hiddenFaults.prepareResume());
    WG_CHECK(m_guard.lower());
    WG_CHECK(m_channel->run(command));
    m_running = true;
    m_reader.gpu().forget();
    return Done{};
}

void Debugger::interrupt() {
    // While a console command runs the program, cuda-gdb reads no further commands.
    if (m_runByConsole)
        m_channel->signalInterrupt();
    else
        m_channel->post("-exec-interrupt");
    m_interruptDeadline = std::chrono::steady_clock::now() + 5s;
}

Result<std::vector<std::string>> Debugger::sourceFiles() {
    WG_TRY(reply, m_channel->run("-file-list-exec-source-files"));
    std::set<std::string> files;
    for (const auto& item : reply.results["files"].items) {
        if (auto file = decodeFrame(item).file; !isGeneratedSource(file))
            files.insert(std::move(file));
    }
    return std::vector(files.begin(), files.end());
}

std::optional<RunEvent> Debugger::takeEvent() {
    while (const auto record = m_channel->takeUnsolicited()) {
        std::optional<RunEvent> event;
        if (record->kind == mi::RecordKind::Notify)
            event = decodeNotification(record->text, record->results);
        else if (record->kind != mi::RecordKind::Exec)
            event = decodeText(record->text);
        else if (record->text == "stopped")
            event = decodeStop(record->results);
        if (event)
            return event;
    }
    if (m_exitUnexplained)
        return explainExit();
    if (m_interruptDeadline && std::chrono::steady_clock::now() > *m_interruptDeadline) {
        m_interruptDeadline.reset();
        return InterruptIgnored{};
    }
    return std::nullopt;
}

/// When the driver refuses to be debugged, cuda-gdb ends the program with a "fatal:" line and no `*stopped`.
std::optional<RunEvent> Debugger::explainExit() {
    m_exitUnexplained = false;
    // Once cuda-gdb has answered any command, it has printed all of its messages about the exit.
    const auto replies = m_channel->runAll({"-list-features"});
    if (!replies)
        return std::nullopt;
    const auto reason = replies->front().log.empty() ? m_lastFatalMessage : replies->front().log;
    while (auto event = takeEvent()) {
        if (std::holds_alternative<Exited>(*event))
            return event;
    }
    return ProgramGone{std::string(trim(reason))};
}

Result<std::optional<RunEvent>> Debugger::follow(const mi::Value& stop) {
    WG_TRY(program, m_follower.takeProgram(stop));
    if (program) {
        m_inferior.setProgram(*program);
        WG_CHECK(m_linked.watch(*program));
    }
    WG_CHECK(m_channel->run("-exec-continue"));
    if (m_interruptDeadline)
        interrupt();
    return program ? std::optional<RunEvent>(ChildFollowed{*program}) : std::nullopt;
}

std::optional<RunEvent> Debugger::decodeStop(const mi::Value& results) {
    if (m_follower.isSeekerStop(results)) {
        const auto event = follow(results);
        return event ? *event : ProgramGone{event.error().message};
    }
    m_interruptDeadline.reset();
    m_running = m_runByConsole = m_exitUnexplained = false;
    m_reader.gpu().forget();
    const auto said = std::exchange(m_warningsBeforeStop, {});
    if (const auto exit = decodeExit(results))
        return *exit;
    auto halt = decodeHalt(results);
    const auto complaint = between(said, "Error in testing", "\n\n").value_or("");
    halt.crossedBarrier = contains(said, barrierWarning);
    halt.conditionError = trim(complaint.substr(complaint.find('\n') + 1));
    m_reader.threads().adopt(halt.selection);
    return halt;
}

std::optional<RunEvent> Debugger::decodeNotification(const std::string& name, const mi::Value& results) {
    if (name == "breakpoint-modified")
        return BreakpointChanged{decodeBreakpoint(results["bkpt"])};
    if (name == "breakpoint-deleted")
        return BreakpointDeleted{BreakpointNumber{results["id"].toInt()}};
    if (name == "thread-group-started")
        m_inferior.setId(results["pid"].toInt());
    if (name == "thread-group-exited") {
        m_inferior.setId(0);
        m_exitUnexplained = true;
    }
    return std::nullopt;
}

std::optional<RunEvent> Debugger::decodeText(const std::string& text) {
    if (auto launch = decodeLaunch(text))
        return std::move(*launch);
    if (text.starts_with("[Termination of CUDA Kernel"))
        return std::nullopt;
    // A cuda-gdb that cannot find its Python modules prints this for every frame.
    if (text.starts_with("Python Exception") && std::exchange(m_lastPythonException, text) == text)
        return std::nullopt;
    if (text.starts_with("fatal:"))
        m_lastFatalMessage = text;
    if (text.starts_with("Error in testing") || contains(text, barrierWarning) || !m_warningsBeforeStop.empty())
        m_warningsBeforeStop += text;
    return Remark{text, decodeReportedFault(text)};
}

} // namespace warpglass::cudagdb
