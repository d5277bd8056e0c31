#include "debugger/Debugger.h"

#include "core/SourcePath.h"
#include "core/Text.h"
#include "debugger/Decoders.h"
#include "debugger/MiChannel.h"
#include "debugger/Toolkit.h"
#include "log/Log.h"
#include "os/ProcessTable.h"
#include "os/Starter.h"
#include "os/TemporaryFolder.h"

#include <algorithm>

namespace warpglass::debugger {
namespace {

using namespace std::chrono_literals;

os::Command commandFor(const Debugger::Setup& setup) {
    // Nothing that lies beside a program or a dump may be run, and nothing is fetched from the network.
    os::Command command{.arguments = {setup.cudaGdb, "-nx", "-q", "--interpreter=mi3", "-iex", "set auto-load off"},
                        .env = {{"SHELL", "/bin/sh"}, {"PATH", toolSearchPath(setup.cudaGdb)}},
                        .cwd = setup.launch.cwd};
    if (!setup.launch.program.empty())
        command.arguments.push_back("--se=" + setup.launch.program);
    // Attaching by a command crashes cuda-gdb, and ends the process. Once attached, it takes no change of mi-async.
    if (setup.processId != 0)
        command.arguments.insert(
            command.arguments.end(),
            {"-iex", "set mi-async on", "-iex", "set debuginfod enabled off", "-p", concat(setup.processId)});
    command.mayCleanUp = setup.processId != 0;
    // The driver's part inside cuda-gdb must see the same GPUs and the same temporary folder as the program.
    for (const auto& [name, value] : setup.launch.env) {
        if (name == "TMPDIR" || name == "CUDA_VISIBLE_DEVICES" || name == "CUDA_DEVICE_ORDER")
            command.env[name] = value;
    }
    return command;
}

os::Path cudaGdbsFolder(const Launch& launch, int processId) {
    const auto named = launch.env.contains("TMPDIR") ? launch.env.at("TMPDIR") : os::environmentValue("TMPDIR");
    return os::Path(named.starts_with('/') ? named : "/tmp") / "cuda-dbg" / concat(processId);
}

/// A shell command would inherit cuda-gdb's input, and wait on it or take our commands from it.
std::string withoutInput(std::string_view command) {
    command = trim(command);
    const auto word = command.substr(0, command.starts_with('!') ? 1 : command.find_first_of(" \t"));
    const bool isShell = word == "!" || word == "she" || word == "shel" || word == "shell";
    return isShell ? concat("shell exec </dev/null; ", command.substr(word.size())) : std::string(command);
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

Result<std::unique_ptr<Debugger>> Debugger::start(os::EventLoop& loop, Supervisor& supervisor, Setup setup) {
    log::info(concat("Starting ", setup.cudaGdb.native(), " ", setup.launch.program));
    setup.launch = Follower::throughSeeker(std::move(setup.launch), setup.scratch);
    WG_TRY(process, os::Process::start(commandFor(setup)));
    os::TemporaryFolder::entrust(setup.scratch, cudaGdbsFolder(setup.launch, process->id()));
    auto channel = std::make_unique<MiChannel>(loop, std::move(process), supervisor);
    std::unique_ptr<Debugger> debugger(new Debugger(std::move(channel), std::move(setup)));
    auto commands = ConsoleSettings::startCommands();
    commands.insert(commands.end(), initialSettings.begin(), initialSettings.end());
    WG_TRY(replies, debugger->m_channel->runAll(commands));
    if (!replies[0].succeeded)
        return Error{ErrorKind::Unavailable,
                     concat(debugger->m_setup.cudaGdb.native(), " is not cuda-gdb: it knows no CUDA.")};
    debugger->m_saidAtStart = replies[0].log;
    return debugger;
}

Debugger::Debugger(std::unique_ptr<MiChannel> channel, Setup setup)
    : m_channel(std::move(channel)), m_setup(std::move(setup)),
      m_inferior(*m_channel, m_setup.scratch, m_setup.launch.program, m_setup.server),
      m_breakpoints(*m_channel, m_inferior), m_gpu(*m_channel), m_threads(*m_channel), m_guard(*m_channel, m_inferior),
      m_consoleSettings(*m_channel), m_memory(*m_channel, m_setup.scratch), m_linked(m_breakpoints, m_memory) {}

Debugger::~Debugger() {
    // A start that was called off may have attached all the same.
    if (m_setup.processId != 0 && !loss())
        static_cast<void>(detach());
}

Status Debugger::run(const std::string& terminal) {
    WG_CHECK(m_linked.watch(m_setup.launch.program));
    if (!m_setup.server.address.empty())
        return resume();
    WG_TRY(starter, os::starterCommand(m_setup.launch, m_setup.scratch));
    // The # makes a comment of the command line that cuda-gdb appends.
    WG_CHECK(m_channel->run(concat("-gdb-set exec-wrapper ", joinArguments(starter), " #")));
    WG_CHECK(m_channel->run("-inferior-tty-set " + terminal));
    WG_CHECK(m_follower.begin());
    WG_TRY(replies, m_channel->runAll({"-exec-run"}));
    if (!replies[0].succeeded)
        return failure(concat("The program could not be started: ", trim(replies[0].log + replies[0].message())));
    m_running = true;
    return Done{};
}

Result<Halt> Debugger::openDump(const os::Path& dump) {
    // cuda-gdb takes the path with no quoting, so it gets one that needs none.
    const auto alias = m_setup.scratch / "opened.nvcudmp";
    WG_CHECK(os::link(dump, alias));
    WG_TRY(reply, m_channel->run("-target-select cudacore " + alias.native()));
    // No `*stopped` follows. The process id that it announces is made up, so those records are not looked at.
    while (m_channel->takeUnsolicited()) {
    }
    auto halt = decodeHalt(reply.results);
    if (halt.cause != Halt::Cause::GpuException) {
        // A dump records no exception for a failed assert.
        const auto& function = halt.selection.frame.function;
        const bool asserted = function == "__assert_fail" || function == "__assertfail";
        halt.cause = asserted ? Halt::Cause::GpuException : Halt::Cause::Interrupt;
        halt.detail = asserted ? "Warp Assert" : "";
    }
    m_threads.adopt(halt.selection);
    return halt;
}

Status Debugger::saveDump(const os::Path& destination) {
    // Written beside its destination, through a path that needs no quoting, and renamed once it is whole.
    const auto folder = m_setup.scratch / "destination";
    WG_CHECK(os::link(destination.parent_path(), folder));
    const auto partial = folder / concat(".", m_setup.scratch.filename().native(), ".partial");
    if (!os::writeFile(partial, ""))
        return badInput(concat("Cannot write in the folder ", destination.parent_path().native(), "."));
    os::remove(partial);

    WG_CHECK(m_guard.lower());
    auto commands = m_threads.restoreCommands();
    commands.insert(commands.begin(),
                    consoleCommand("generate-core-file --no-cpu --cuda-core-file " + partial.native()));
    const auto replies = m_channel->runAll(commands);
    Status saved = Done{};
    if (!replies)
        saved = replies.error();
    else if (const auto& reply = replies->front(); !reply.succeeded || !os::exists(partial))
        saved = badInput(concat("cuda-gdb wrote no dump. ", trim(reply.succeeded ? reply.log : reply.message())));
    else
        saved = os::rename(partial, destination);
    os::remove(partial);
    return saved;
}

Status Debugger::watchForDriverNotice() {
    if (!std::exchange(m_watchesForNotice, true))
        WG_CHECK(m_channel->run(consoleCommand("handle SIGURG stop print")));
    return Done{};
}

Status Debugger::endNoticeWatch(const Halt& halt) {
    if (!std::exchange(m_watchesForNotice, false))
        return Done{};
    WG_CHECK(m_channel->run(consoleCommand("handle SIGURG nostop noprint")));
    if (halt.cause != Halt::Cause::DriverNotice)
        return Done{};
    // cuda-gdb may not count a signal that it has stopped at, and would then wait for it for ever. So it gets another.
    WG_TRY(reply, m_channel->run(concat("-thread-info ", halt.selection.hostThread)));
    for (const auto& thread : reply.results["threads"].items) {
        if (const auto id = parseNumber<int>(between(thread["target-id"].text, "LWP ", ")").value_or("")))
            os::sendUrgentSignal(m_inferior.id(), *id);
    }
    return Done{};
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
    WG_CHECK(m_guard.lower());
    WG_CHECK(m_channel->run(command));
    m_running = true;
    m_gpu.forget();
    return Done{};
}

void Debugger::interrupt() {
    // While a console command runs the program, cuda-gdb reads no further commands.
    if (m_runByConsole)
        m_channel->signalInterrupt();
    else
        m_channel->post("-exec-interrupt");
    m_haltDue = std::chrono::steady_clock::now() + 5s;
}

Result<Debugger::ConsoleAnswer> Debugger::console(const std::string& command) {
    WG_TRY(listed, m_variables.listForConsole(command));
    if (listed)
        return ConsoleAnswer{.succeeded = true, .text = *listed};
    const auto prepared = m_variables.prepareForConsole(command);
    if (!prepared && prepared.error().kind == ErrorKind::BadInput)
        return ConsoleAnswer{.text = prepared.error().message + '\n'};
    WG_CHECK(prepared);
    WG_CHECK(m_consoleSettings.enter());
    WG_TRY(reply, m_channel->runInterruptibly(consoleCommand(withoutInput(*prepared))));
    m_running = m_runByConsole = reply.resumed;
    if (!reply.resumed)
        WG_CHECK(m_consoleSettings.remember());
    m_consoleSettings.leave();
    m_gpu.forget();
    return ConsoleAnswer{reply.succeeded, reply.resumed,
                         reply.console + (reply.succeeded ? reply.log : reply.message() + '\n')};
}

Result<std::vector<std::string>> Debugger::sourceFiles() {
    WG_TRY(reply, m_channel->run("-file-list-exec-source-files"));
    std::vector<std::string> files;
    for (const auto& item : reply.results["files"].items) {
        if (auto file = decodeFrame(item).file; !isGeneratedSource(file))
            files.push_back(std::move(file));
    }
    std::sort(files.begin(), files.end());
    files.erase(std::unique(files.begin(), files.end()), files.end());
    return files;
}

bool Debugger::isRecording() const {
    return m_channel->isRecording();
}

void Debugger::recordTraffic(Traffic kind, std::string_view bytes) const {
    m_channel->recordBytes(kind, bytes);
}

std::optional<Error> Debugger::loss() {
    return m_channel->loss();
}

std::optional<Event> Debugger::takeEvent() {
    while (const auto record = m_channel->takeUnsolicited()) {
        std::optional<Event> event;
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
    if (m_haltDue && std::chrono::steady_clock::now() > *m_haltDue) {
        m_haltDue.reset();
        return InterruptIgnored{};
    }
    return std::nullopt;
}

/// When the driver refuses to be debugged, cuda-gdb ends the program with a "fatal:" line and no `*stopped`.
std::optional<Event> Debugger::explainExit() {
    m_exitUnexplained = false;
    // By the time that any command has been answered, all that there is to say of the exit has been said.
    const auto replies = m_channel->runAll({"-list-features"});
    if (!replies)
        return std::nullopt;
    const auto reason = replies->front().log.empty() ? m_lastComplaint : replies->front().log;
    while (auto event = takeEvent()) {
        if (std::holds_alternative<Exited>(*event))
            return event;
    }
    return ProgramGone{std::string(trim(reason))};
}

Result<std::optional<Event>> Debugger::follow(const mi::Value& stop) {
    WG_TRY(program, m_follower.examine(stop));
    if (program) {
        m_inferior.setProgram(*program);
        WG_CHECK(m_linked.watch(*program));
    }
    WG_CHECK(m_channel->run("-exec-continue"));
    if (m_haltDue)
        interrupt();
    return program ? std::optional<Event>(Followed{*program}) : std::nullopt;
}

std::optional<Event> Debugger::decodeStop(const mi::Value& results) {
    if (m_follower.concerns(results)) {
        const auto event = follow(results);
        return event ? *event : ProgramGone{event.error().message};
    }
    m_haltDue.reset();
    m_running = m_runByConsole = m_exitUnexplained = false;
    m_gpu.forget();
    const auto said = std::exchange(m_saidWhileRunning, {});
    if (const auto exit = decodeExit(results))
        return *exit;
    auto halt = decodeHalt(results);
    const auto complaint = between(said, "Error in testing", "\n\n").value_or("");
    halt.crossedBarrier = contains(said, barrierWarning);
    halt.conditionError = trim(complaint.substr(complaint.find('\n') + 1));
    m_threads.adopt(halt.selection);
    return halt;
}

std::optional<Event> Debugger::decodeNotification(const std::string& name, const mi::Value& results) {
    if (name == "breakpoint-modified")
        return BreakpointChanged{decodeBreakpoint(results["bkpt"])};
    if (name == "breakpoint-deleted")
        return BreakpointDeleted{BreakpointNumber{results["id"].toInt()}};
    if (name == "thread-group-started")
        m_inferior.setId(results["pid"].toInt());
    if (name == "thread-group-exited")
        m_inferior.setId(0);
    m_exitUnexplained = m_exitUnexplained || name == "thread-group-exited";
    return std::nullopt;
}

std::optional<Event> Debugger::decodeText(const std::string& text) {
    if (auto launch = decodeLaunch(text))
        return std::move(*launch);
    if (text.starts_with("[Termination of CUDA Kernel"))
        return std::nullopt;
    // One that cannot find its Python modules says this for every frame.
    if (text.starts_with("Python Exception") && std::exchange(m_lastPythonException, text) == text)
        return std::nullopt;
    if (text.starts_with("fatal:"))
        m_lastComplaint = text;
    if (text.starts_with("Error in testing") || contains(text, barrierWarning) || !m_saidWhileRunning.empty())
        m_saidWhileRunning += text;
    return Remark{text, decodeReportedFault(text)};
}

} // namespace warpglass::debugger
