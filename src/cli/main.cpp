#include "cli/Command.h"
#include "client/Locations.h"
#include "core/Text.h"
#include "log/Log.h"

#include <QCoreApplication>
#include <QFile>
#include <csignal>
#include <cstdio>
#include <semaphore>
#include <thread>

#ifdef Q_OS_WIN
#include <windows.h>
#endif

namespace {

using namespace warpglass;

void print(std::string_view text, std::FILE* stream) {
    std::fwrite(text.data(), 1, text.size(), stream);
    std::fflush(stream);
}

/// Passes our standard input on to the program, a line at a time, and reads no further ahead than the agent.
void forwardInput(client::DebugSession& session) {
#ifdef SIGTTIN
    // In the background of a shell, reading the terminal then fails in place of suspending the whole command.
    std::signal(SIGTTIN, SIG_IGN);
#endif
    std::thread([&session] {
        constexpr qint64 longestPiece = 4000;
        std::binary_semaphore taken(0);
        QFile input;
        const bool opened = input.open(0, QIODevice::ReadOnly | QIODevice::Unbuffered);
        std::string unsent;
        for (bool more = true; more;) {
            const auto piece = opened ? input.readLine(longestPiece).toStdString() : "";
            more = !piece.empty();
            unsent += piece;
            const auto line = unsent.substr(0, more ? completeUtf8Length(unsent) : unsent.size());
            unsent.erase(0, line.size());
            QMetaObject::invokeMethod(&session, [&] {
                if (!session.isLiveRun())
                    return;
                session.connection().send(protocol::Input{.text = line, .end = !more}, &session,
                                          [&](const auto& reply) {
                                              if (reply)
                                                  taken.release();
                                          });
            });
            taken.acquire();
        }
    }).detach();
}

int conclude(const cli::Report& report, bool json) {
    if (report.error)
        print("warpglass-cli: " + report.error->message + '\n', stderr);
    print(json ? cli::asJson(report) : cli::asText(report), stdout);
    if (!report.error)
        return 0;
    return report.error->kind == ErrorKind::BadInput ? 2 : 1;
}

void tellOf(const cli::ConfigReport& config) {
    for (const auto& note : config.ignored)
        print("warpglass-cli: not honoured: " + note + '\n', stderr);
    if (!config.withheld.empty())
        print("warpglass-cli: these commands of the configuration are left out. Read them, and add --trust to run "
              "them:\n",
              stderr);
    for (const auto& command : config.withheld)
        print("  " + command + '\n', stderr);
}

[[noreturn]] void run(const cli::Options& options, bool json) {
    cli::Command command(client::localAgent(), options);
    QObject::connect(&command, &cli::Command::finished, qApp, &QCoreApplication::quit, Qt::QueuedConnection);
    if (!json) {
        for (const auto printed : {&client::DebugSession::programPrinted, &client::DebugSession::logged})
            QObject::connect(&command.session(), printed,
                             [](const QString& text) { print(text.toStdString(), stdout); });
    }
    if (options.config)
        tellOf(*options.config);
    command.start();
    // Input that came before the program is there would be refused, and until then ssh may be asking for a password.
    QObject::connect(&command.session(), &client::DebugSession::stateChanged,
                     [&session = command.session(), wanted = !options.launch.program.empty()]() mutable {
                         if (session.state() == client::SessionState::Running && std::exchange(wanted, false))
                             forwardInput(session);
                     });
    QCoreApplication::exec();
    const int status = conclude(command.report(), json);
    command.session().connection().close();
    // Without unwinding: the thread that reads our input cannot be woken, and it refers to the session.
    std::_Exit(status);
}

} // namespace

int main(int argc, char** argv) {
    const QCoreApplication application(argc, argv);
    std::vector<std::string> arguments;
    for (const auto& argument : QCoreApplication::arguments().mid(1))
        arguments.push_back(argument.toStdString());

#ifdef Q_OS_WIN
    SetConsoleOutputCP(CP_UTF8);
#endif
    if (arguments.size() == 1 && arguments.front() == client::surveyFlag) {
        print(client::hostSurveyText(), stdout);
        return 0;
    }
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
