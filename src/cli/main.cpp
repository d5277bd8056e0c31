#include "cli/Command.h"
#include "cli/InputForwarder.h"
#include "client/files/Locations.h"
#include "log/Log.h"
#include "platform/StandardStreams.h"

#include <QCoreApplication>
#include <cstdio>
#include <future>

namespace {

using namespace warpglass;

void print(std::string_view text, std::FILE* stream) {
    std::fwrite(text.data(), 1, text.size(), stream);
    std::fflush(stream);
}

Error cannotPrint(std::error_code cause) {
    return failure("Standard output cannot be written: " + cause.message() + '.');
}

/// Prints the program's output. A pager can block that for minutes, so a remote agent gets heartbeats meanwhile.
void relay(std::string_view bytes, cli::Command& command) {
    auto& agent = command.session().connection();
    auto written = std::async(agent.target().isRemote() ? std::launch::async : std::launch::deferred,
                              platform::writeOutput, bytes);
    while (written.wait_for(std::chrono::seconds(1)) == std::future_status::timeout)
        agent.keepAlive();
    if (const auto cause = written.get())
        command.fail(cannotPrint(cause));
}

int conclude(cli::Report report, bool json, bool failsOnFinding = false) {
    const auto complain = [&] { print("warpglass-cli: " + report.error->message + '\n', stderr); };
    if (report.error)
        complain();
    std::error_code cause;
    const auto write = [&](std::string_view text) { cause = cause ? cause : platform::writeOutput(text); };
    if (json)
        cli::writeJson(report, write);
    else
        write(cli::asText(report));
    // A broken pipe is no error: a reader such as head did not want the rest of the report.
    if (cause && cause != std::errc::broken_pipe && !report.error) {
        report.error = cannotPrint(cause);
        complain();
    }
    const bool hasBug = std::ranges::any_of(report.findings, isBug, &Finding::code);
    if (!report.error)
        return failsOnFinding && hasBug ? 3 : 0;
    return report.error->kind == ErrorKind::BadInput || report.error->kind == ErrorKind::EndOfRecording ? 2 : 1;
}

void warnAboutConfig(const cli::ConfigReport& config) {
    for (const auto& note : config.ignored)
        print("warpglass-cli: not honoured: " + note + '\n', stderr);
    if (!config.withheld.empty())
        print("warpglass-cli: these commands of the configuration are left out. Read them, and add --trust to run "
              "them:\n",
              stderr);
    for (const auto& command : config.withheld)
        print("  " + command + '\n', stderr);
}

[[noreturn]] void run(cli::Options options, bool json) {
    options.keepsOutput = json;
    options.launch.records = options.launch.records || options.target.isWindows();
    options.launch.pipeInput = !platform::isInputATerminal();
    cli::Command command(client::localAgent(), options);
    auto& session = command.session();
    QObject::connect(&command, &cli::Command::finished, qApp, &QCoreApplication::quit, Qt::QueuedConnection);
    if (!json) {
        QObject::connect(&session, &client::DebugSession::programWrote,
                         [&](std::string_view bytes) { relay(bytes, command); });
        QObject::connect(&session, &client::DebugSession::logged,
                         [&](const QString& text) { relay(text.toStdString(), command); });
    }
    QObject::connect(&command, &cli::Command::remarked,
                     [](const QString& text) { print(text.toStdString() + '\n', stderr); });
    std::optional<cli::InputForwarder> input;
    if (!options.launch.program.empty()) {
        input.emplace(session, options.launch.capture.has_value() || options.launch.records ||
                                   options.task == cli::Task::Diagnose);
        QObject::connect(&*input, &cli::InputForwarder::failed, &command, &cli::Command::fail);
    }
    if (options.config)
        warnAboutConfig(*options.config);
    command.start();
    QCoreApplication::exec();
    const int status = conclude(command.takeReport(), json, options.failsOnFinding);
    session.connection().close();
    if (input)
        input->discard();
    // No destructors may run: the thread that reads our input cannot be woken, and it refers to the forwarder.
    std::_Exit(status);
}

} // namespace

int main(int argc, char** argv) {
#ifdef Q_OS_WIN
    const QCoreApplication application(argc, argv);
    std::vector<std::string> arguments;
    for (const auto& argument : QCoreApplication::arguments().mid(1))
        arguments.push_back(argument.toStdString());
#else
    // Qt would decode the debugged program's arguments, and take "-qmljsdebugger" out of them.
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    int ownCount = 1;
    const QCoreApplication application(ownCount, argv);
#endif
    platform::makeStreamsBinary();
    const bool json = cli::wantsJson(arguments);
    const auto parsed = cli::parseOptions(arguments);
    if (!parsed)
        return conclude({.error = parsed.error()}, json);
    if (const auto* information = std::get_if<cli::Information>(&*parsed)) {
        print(information->text, stdout);
        return 0;
    }
    log::start(client::logFolder().toStdString(), "cli");
    run(*std::get_if<cli::Options>(&*parsed), json);
}
