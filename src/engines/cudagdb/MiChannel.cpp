#include "engines/cudagdb/MiChannel.h"

#include "base/Base64.h"
#include "base/Text.h"
#include "engines/cudagdb/ModulePath.h"
#include "log/Log.h"
#include "platform/Files.h"

#include <algorithm>

namespace warpglass::cudagdb {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

/// Reading the symbols of a very large program is silent for minutes. The user can stop the session sooner.
constexpr auto longestSilence = 10min;
constexpr auto notableSilence = 10s;
constexpr auto exitTimeout = 2s;

/// Names from a program's debug information go into expressions, where `$_shell(…)` would run a command.
bool isHarmless(std::string_view command) {
    return !contains(command, "$_shell") && command.find_first_of("\r\n") == std::string_view::npos;
}

/// cuda-gdb rejects this command, which is sent in place of an unsafe one to keep the replies in step.
constexpr std::string_view refusedCommand = "-refused-by-warpglass";

} // namespace

std::string consoleCommand(std::string_view text) {
    return "-interpreter-exec console " + mi::quote(text);
}

MiChannel::MiChannel(platform::EventLoop& loop, std::unique_ptr<platform::Process> process, Supervisor& supervisor)
    : m_loop(loop), m_supervisor(supervisor), m_process(std::move(process)),
      m_stream(loop, m_process->output(), m_process->input(), [this](std::string_view bytes) {
          m_lastOutputTime = Clock::now();
          for (const auto& line : m_splitter.feed(bytes))
              receive(line);
      }) {
    if (const auto path = platform::environmentValue("WARPGLASS_RECORD_MI"); !path.empty())
        m_recording = platform::openForAppending(path);
}

MiChannel::~MiChannel() {
    if (!m_process->hasEnded())
        post("-gdb-exit");
    const auto deadline = Clock::now() + exitTimeout;
    while (!m_process->hasEnded() && Clock::now() < deadline)
        m_loop.turn(2ms);
    // If cuda-gdb died just after its fork, init has become the child's tracer, and would keep it stopped forever.
    m_process->killWithOrphans();
}

Result<Reply> MiChannel::run(const std::string& command) {
    WG_TRY(replies, runAll({command}));
    if (!replies[0].succeeded)
        return badInput(replies[0].message());
    return std::move(replies[0]);
}

Result<std::vector<Reply>> MiChannel::runAll(const Commands& commands) {
    if (std::ranges::all_of(commands, isHarmless))
        return exchange(commands, false);
    auto harmless = commands;
    std::ranges::replace_if(harmless, std::not_fn(isHarmless), refusedCommand);
    WG_TRY(replies, exchange(harmless, false));
    for (std::size_t index = 0; index < commands.size(); ++index) {
        if (!isHarmless(commands[index]))
            replies[index].results = {
                .items = {{.name = "msg",
                           .text = "The text was not sent to cuda-gdb, because it could run a command there."}}};
    }
    return std::move(replies);
}

Result<Reply> MiChannel::runInterruptibly(const std::string& command) {
    WG_TRY(replies, exchange({command}, true));
    return std::move(replies[0]);
}

void MiChannel::post(const std::string& command) {
    send({command});
}

Status MiChannel::awaitRecord() {
    m_loop.turn(50ms);
    const auto problem = reasonToStopWaiting();
    return problem ? Status(*problem) : Done{};
}

std::optional<Error> MiChannel::reasonToStopWaiting() {
    if (m_waitDeadline)
        return Clock::now() > *m_waitDeadline ? failure("cuda-gdb did not answer in time.") : fatalError();
    return m_supervisor.isAbandoned() ? cancelled() : fatalError();
}

std::optional<mi::Record> MiChannel::takeUnsolicited() {
    if (m_unsolicited.empty())
        return std::nullopt;
    auto first = std::move(m_unsolicited.front());
    m_unsolicited.pop_front();
    return first;
}

std::optional<Error> MiChannel::fatalError() {
    if (!m_fatalError && (m_stream.atEnd() || m_process->hasEnded())) {
        if (!m_process->waitForEnd(exitTimeout))
            m_process->kill();
        while (m_stream.receiveReady()) {
        }
        const auto lastWords = trim(m_lastMessage);
        m_fatalError = failure(concat("cuda-gdb ", m_process->describeEnd(), ".",
                                      lastWords.empty() ? "" : " Its last message was: ", lastWords));
        log::warning(m_fatalError->message);
    }
    return m_fatalError;
}

Result<std::vector<Reply>> MiChannel::exchange(const Commands& commands, bool interruptible) {
    m_replies.clear();
    m_partialReply = {};
    m_firstAwaited = send(commands);
    m_awaited = commands.size();
    m_lastOutputTime = Clock::now();
    std::optional<Error> problem;
    bool reportedSilence = false;
    while (m_replies.size() < m_awaited && !problem) {
        m_loop.turn(50ms);
        if (m_replies.size() == m_awaited)
            break;
        if (Clock::now() - m_lastOutputTime > notableSilence && !std::exchange(reportedSilence, true))
            m_supervisor.report({"cuda-gdb is busy or frozen. Stop ends it"});
        if (Clock::now() - m_lastOutputTime > longestSilence) {
            m_process->kill();
            m_fatalError = failure("cuda-gdb stopped answering, and was ended after 10 minutes.");
        }
        if (interruptible && m_supervisor.isCancelled()) {
            interruptible = false;
            m_process->interrupt();
        }
        problem = reasonToStopWaiting();
    }
    m_awaited = 0;
    if (reportedSilence)
        m_supervisor.report({});
    if (problem)
        return *problem;
    return std::exchange(m_replies, {});
}

std::uint64_t MiChannel::send(const Commands& commands) {
    const auto first = m_nextToken;
    std::string bytes;
    for (const auto& command : commands) {
        const auto line = concat(m_nextToken++, command);
        record(">", line);
        bytes += line + '\n';
    }
    m_stream.write(bytes);
    return first;
}

void MiChannel::receive(const std::string& line) {
    auto parsed = mi::parseLine(line);
    if (parsed.kind == mi::RecordKind::Prompt)
        return;
    record("<", line);
    recordModuleIn(line);
    const bool awaiting = m_replies.size() < m_awaited;
    if (parsed.kind == mi::RecordKind::Result) {
        m_lastMessage.clear();
        if (awaiting && parsed.token == m_firstAwaited + m_replies.size()) {
            m_partialReply.succeeded = parsed.text != "error";
            m_partialReply.resumed = parsed.text == "running";
            m_partialReply.results = std::move(parsed.results);
            m_replies.push_back(std::exchange(m_partialReply, {}));
        }
        return;
    }

    const bool isText = parsed.kind != mi::RecordKind::Exec && parsed.kind != mi::RecordKind::Notify;
    if (isText && (parsed.kind == mi::RecordKind::Plain || contains(parsed.text, "internal-error")))
        m_lastMessage = parsed.text.substr(0, std::min<std::size_t>(parsed.text.find('\n'), 400));
    // A launch is announced whenever it happens, in the middle of a command too.
    if (isText && awaiting && !parsed.text.starts_with("[Launch of CUDA Kernel"))
        (parsed.kind == mi::RecordKind::Log ? m_partialReply.log : m_partialReply.console) += parsed.text;
    else
        m_unsolicited.push_back(std::move(parsed));
}

void MiChannel::recordBytes(Traffic kind, std::string_view bytes) const {
    if (m_recording)
        record(std::string(1, static_cast<char>(kind)), toBase64(bytes));
}

/// Large modules and those with NVIDIA's device runtime are left out, as a recording may be published.
void MiChannel::recordModuleIn(std::string_view line) {
    constexpr std::size_t largest = std::size_t{1} << 20U;
    const auto path = m_recording ? modulePathIn(line) : "";
    if (path.empty())
        return;
    const auto bytes = path + '\0' + platform::readFile(path);
    if (bytes.size() < largest && !contains(bytes, "cudaCDP") &&
        m_recordedModules.insert(std::hash<std::string>()(bytes)).second)
        recordBytes(Traffic::Module, bytes);
}

void MiChannel::record(std::string_view direction, std::string_view line) const {
    if (!m_recording)
        return;
    const auto elapsed = std::chrono::duration_cast<std::chrono::milliseconds>(Clock::now() - m_started);
    platform::writeAll(m_recording.number(), concat(elapsed.count(), " ", direction, " ", line, "\n"));
}

} // namespace warpglass::cudagdb
