#include "support/Driver.h"

#include "base/Text.h"
#include "client/Strings.h"
#include "client/sources/SourceLocator.h"

#include <QProcess>

namespace warpglass::test {

using client::DebugSession;
using client::SessionState;

Driver::Driver() : m_session(productProgram("warpglass-agent")) {
    static const client::SourceLocator samples({qt(projectFile("samples"))});
    m_session.sources().setLocator([](const QString& file) { return samples.locate(file); });
    QObject::connect(&m_session, &DebugSession::ended, [this](const Ending& ending) {
        m_ending = m_session.isRestarting() ? std::nullopt : std::optional(ending);
    });
    QObject::connect(&m_session, &DebugSession::failed, [this](const Error& error) { m_refusal = error.message; });
    QObject::connect(&m_session, &DebugSession::programPrinted,
                     [this](const QString& text) { m_output += text.toStdString(); });
    QObject::connect(&m_session, &DebugSession::debuggerPrinted,
                     [this](const QString& text) { m_consoleText += text.toStdString(); });
}

BreakpointId Driver::breakAt(const std::string& spec, const std::function<void(Breakpoint&)>& adjust) {
    auto breakpoint = parseBreakpoint(spec);
    if (!breakpoint)
        throw std::runtime_error(breakpoint.error().message);
    if (adjust)
        adjust(*breakpoint);
    return m_session.breakpoints().add(*breakpoint);
}

void Driver::edit(BreakpointId id, const std::function<void(Breakpoint&)>& change) {
    auto breakpoint = *m_session.breakpoints().find(id);
    change(breakpoint);
    m_session.breakpoints().update(breakpoint);
}

BreakpointStatus Driver::status(BreakpointId id) {
    waitUntil("the agent's answers", [&] { return !m_session.connection().isBusy(); });
    const auto* status = m_session.breakpoints().status(id);
    if (status == nullptr)
        throw std::runtime_error("the breakpoint has no status");
    return *status;
}

void Driver::launch(const protocol::LaunchRequest& request) {
    m_ending.reset();
    m_session.launch(request);
    settle();
}

void Driver::launch(const std::string& program, const std::vector<std::string>& args) {
    launch(protocol::LaunchRequest{{}, {.program = program, .args = args, .probes = m_probes}, "", cudaGdbUnderTest()});
}

void Driver::openDump(const std::string& path) {
    launch({.dump = path, .cudaGdb = cudaGdbUnderTest()});
}

void Driver::attach(int processId) {
    launch(protocol::LaunchRequest{.cudaGdb = cudaGdbUnderTest(), .processId = processId});
}

void Driver::proceed() {
    m_session.proceed();
    settle();
}

void Driver::step(StepKind kind) {
    m_session.step(kind);
    settle();
}

void Driver::focus(const FocusTarget& target) {
    m_session.setFocus(target);
    settle();
}

std::string Driver::console(const std::string& command) {
    m_consoleText.clear();
    m_session.console(command);
    settle();
    return m_consoleText;
}

std::string Driver::uncheckedConsole(const std::string& command) {
    return console("source " + writeFile(freshFolder() + "/script", QByteArray::fromStdString(command)).toStdString());
}

void Driver::assign(const std::string& expression, const std::string& value) {
    m_session.assign(expression, value);
    settle();
}

void Driver::settle() {
    waitUntil("a stop or the end", [&] {
        const auto state = m_session.state();
        return (state == SessionState::Stopped || state == SessionState::Idle) && !m_session.connection().isBusy();
    });
}

Snapshot Driver::snapshot(const SnapshotRequest& request) {
    stop();
    std::optional<Snapshot> result;
    m_session.snapshot(request, &m_session, [&](const Snapshot& snapshot) { result = snapshot; });
    settle();
    if (!result)
        throw std::runtime_error("no snapshot came: " + m_refusal);
    return *result;
}

MemoryBlock Driver::memory(const MemoryRequest& request) {
    stop();
    std::optional<MemoryBlock> result;
    m_session.readMemory(request, &m_session, [&](MemoryBlock block) { result = std::move(block); });
    settle();
    return result.value();
}

Variable Driver::watch(const std::string& expression) {
    return snapshot({.watches = {expression}}).watches.at(0);
}

std::vector<std::string> Driver::valuesAtEveryStop(const std::string& expression) {
    std::vector<std::string> values;
    for (; !ending() && values.size() < 100; proceed())
        values.push_back(value(expression));
    return values;
}

std::vector<Variable> Driver::children(const PageRequest& page) {
    return snapshot({.pages = {page}}).pages.at(0).variables;
}

std::vector<LaneRow> Driver::lanes(const LanesRequest& request) {
    stop();
    std::vector<LaneRow> rows;
    m_session.readLanes(request, &m_session,
                        {[&](const auto& more) { rows.insert(rows.end(), more.begin(), more.end()); }, [](bool) {}});
    settle();
    std::sort(rows.begin(), rows.end(), [](const LaneRow& a, const LaneRow& b) { return a.position < b.position; });
    return rows;
}

const Stop& Driver::stop() const {
    if (m_session.state() != SessionState::Stopped)
        throw std::runtime_error("the program is not stopped: " + m_refusal +
                                 m_ending.value_or(Ending{}).failure.value_or(""));
    return m_session.lastStop();
}

int Driver::line() const {
    stop();
    return m_session.focus().frame.line;
}

const GpuFocus& Driver::gpu() const {
    if (!m_session.focus().gpu || line() < 0)
        throw std::runtime_error("the focus is on the host");
    return *m_session.focus().gpu;
}

bool Driver::hasFinding(FindingCode code) const {
    const auto& all = m_session.findings();
    return std::any_of(all.begin(), all.end(), [&](const Finding& finding) { return finding.code == code; });
}

std::vector<std::string> Driver::findings() const {
    std::vector<std::string> texts;
    for (const auto& finding : m_session.findings())
        texts.push_back(concat(protocol::nameOf(finding.code), " ", finding.line, ": ", finding.message));
    return texts;
}

std::string Driver::takeRefusal() {
    return std::exchange(m_refusal, {});
}

CliResult runCli(const std::vector<std::string>& arguments, const std::string& input) {
    QStringList words;
    for (const auto& argument : arguments)
        words << qt(argument);
    if (!cudaGdbUnderTest().empty() && !words.contains("--cuda-gdb"))
        words = QStringList{"--cuda-gdb", qt(cudaGdbUnderTest())} + words;
    QProcess process;
    process.start(productProgram("warpglass-cli"), words);
    process.write(QByteArray::fromStdString(input));
    process.closeWriteChannel();
    waitUntil("warpglass-cli to end", [&] { return process.state() == QProcess::NotRunning; });
    return {process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1,
            process.readAllStandardOutput().toStdString(), process.readAllStandardError().toStdString()};
}

} // namespace warpglass::test
