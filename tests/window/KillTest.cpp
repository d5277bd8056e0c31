// Each part of a session is killed in each of its states, at ten seeded moments.
#include "base/Text.h"
#include "client/Strings.h"
#include "client/settings/Profile.h"
#include "platform/ProcessTable.h"
#include "support/Sshd.h"
#include "support/Tour.h"
#include "support/Window.h"

#include <QDir>
#include <csignal>
#include <gmock/gmock.h>
#include <qtestsupport_core.h>
#include <random>

namespace warpglass::test {

enum class Victim { CudaGdb, Agent, Connection, Program };
enum class Moment { Starting, Running, Stopped, Stepping, Stopping };

class Killing : public testing::TestWithParam<std::tuple<Victim, Moment>> {
protected:
    void SetUp() override {
        if (victim == Victim::Connection)
            writeFile(sshd.emplace().path("login"), "export TMPDIR=" + QDir::tempPath().toUtf8());
        window.main().profile().edit([&](client::Settings& settings) {
            settings.configuration() = {.launch = {tour, {"spin"}},
                                        .breakpoints = {{.file = "host_tour.cpp", .line = line}},
                                        .watches = {"spinning"},
                                        .target = sshd ? "box" : ""};
            if (sshd)
                settings.targets = {sshd->target()};
        });
    }

    client::SessionState state() { return window.session().state(); }

    /// cuda-gdb and the program.
    std::vector<qint64> debugged() {
        auto all = sshd ? sshd->processes() : descendantsOf(window.session().connection().processId());
        std::erase_if(all, [&](qint64 each) { return !runs(each, tour) && !isCudaGdb(each); });
        return all;
    }

    static bool runs(qint64 process, const std::string& program) {
        return QFile::symLinkTarget(QString("/proc/%1/exe").arg(process)) == qt(program);
    }

    static bool isCudaGdb(qint64 process) {
        return readFile(QString("/proc/%1/cmdline").arg(process)).contains("=mi3");
    }

    qint64 findVictim() {
        if (victim == Victim::Agent || victim == Victim::Connection)
            return window.session().connection().processId();
        for (const auto each : debugged()) {
            if (victim == Victim::Program ? runs(each, tour) : isCudaGdb(each))
                return each;
        }
        return 0;
    }

    std::string told() {
        return (window.banner(ui::Banners::Topic::Failure) + window.banner(ui::Banners::Topic::Refusal) +
                window.stateText())
            .toStdString();
    }

    void startAndExpectTheStop() {
        window.pressAndSettle(Qt::Key_F5);
        ASSERT_EQ(window.markedLine(), line) << told();
        ASSERT_EQ(window.valueOf("watches", "spinning"), "true");
        ASSERT_EQ(window.banner(ui::Banners::Topic::Failure), "");
    }

    void stop() {
        window.press(Qt::SHIFT | Qt::Key_F5);
        waitUntil("the end", [&] { return state() == client::SessionState::Idle; });
    }

    /// Begins at a stop.
    void killAt(int milliseconds) {
        if (moment == Moment::Starting) {
            stop();
            window.press(Qt::Key_F5);
        }
        qint64 process = 0;
        waitUntil("the victim", [&] { return (process = findVictim()) != 0; });
        started = debugged();
        if (moment != Moment::Starting && moment != Moment::Stopped)
            window.press(moment == Moment::Running    ? Qt::Key_F5
                         : moment == Moment::Stepping ? Qt::Key_F11
                                                      : Qt::SHIFT | Qt::Key_F5);
        QTest::qWait(moment == Moment::Starting && victim != Victim::Program ? 20 * milliseconds : milliseconds);
        std::ranges::copy(debugged(), std::back_inserter(started));
        if (process == findVictim())
            kill(static_cast<pid_t>(process), SIGKILL);
        waitUntil("its death to be seen", [&] { return process != findVictim(); });
    }

    void expectCleanEnd() {
        waitUntil("the end", [&] { return state() == client::SessionState::Idle; });
        constexpr std::array messages{"cuda-gdb was ended by signal 9", "agent crashed or was killed", "connect",
                                      "status 137"};
        // cuda-gdb may itself fail when the program dies under its hands.
        const bool failedToStart = victim == Victim::Program && moment == Moment::Starting &&
                                   !window.banner(ui::Banners::Topic::Failure).isEmpty();
        if (moment != Moment::Stopping && !failedToStart) {
            EXPECT_THAT(told(), testing::HasSubstr(messages.at(static_cast<std::size_t>(victim))));
        }
        waitUntil("the values to go", [&] { return window.model("locals").rowCount() == 0; });
        waitUntil("the processes to end", [&] { return std::ranges::none_of(started, isAlive) && !hasStarter(); });
        EXPECT_NO_THROW(waitUntil("the temporary files to go", [] { return leftovers().isEmpty(); }))
            << outputOf("find", leftovers()).toStdString();
    }

    /// Looks for a child that cuda-gdb forked too late for `started` to have it.
    static bool hasStarter() {
        const auto command = "--start " + QDir::tempPath().toStdString();
        return std::ranges::any_of(platform::listProcesses(),
                                   [&](const RunningProcess& each) { return contains(each.commandLine, command); });
    }

    static QStringList leftovers() {
        QStringList paths;
        for (const auto& each :
             QDir::temp().entryInfoList({"warpglass-*"}) +
                 QDir(QDir::tempPath() + "/cuda-dbg").entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot))
            paths << each.filePath();
        return paths;
    }

    const Victim victim = std::get<Victim>(GetParam());
    const Moment moment = std::get<Moment>(GetParam());
    const std::string tour = testProgram("host_tour");
    const int line = tourLine("call");
    const QString settingsFile = freshFolder() + "/settings.json";
    std::optional<Sshd> sshd;
    Window window{settingsFile};
    std::vector<qint64> started;
};

TEST_P(Killing, IsToldLeavesNothingBehindAndARestartWorks) {
    std::mt19937 random(qEnvironmentVariable("WARPGLASS_SEED", "1").toUInt() + 8 * static_cast<unsigned>(moment));
    ASSERT_NO_FATAL_FAILURE(startAndExpectTheStop());
    for (int round = 0; round < 10; ++round) {
        SCOPED_TRACE(round);
        killAt(static_cast<int>(random() % 12));
        expectCleanEnd();
        ASSERT_NO_FATAL_FAILURE(startAndExpectTheStop());
    }
    const auto saved = client::SettingsFile(settingsFile).load().settings.configuration();
    EXPECT_EQ(saved.breakpoints.at(0).line, line);
    EXPECT_THAT(saved.watches, testing::ElementsAre("spinning"));
}

std::string nameOfKilling(const testing::TestParamInfo<Killing::ParamType>& each) {
    constexpr std::array victims{"CudaGdb", "Agent", "Connection", "Program"};
    constexpr std::array moments{"Starting", "Running", "Stopped", "Stepping", "Stopping"};
    return std::string(victims.at(each.index / moments.size())) + moments.at(each.index % moments.size());
}

INSTANTIATE_TEST_SUITE_P(Parts, Killing,
                         testing::Combine(testing::Values(Victim::CudaGdb, Victim::Agent, Victim::Connection,
                                                          Victim::Program),
                                          testing::Values(Moment::Starting, Moment::Running, Moment::Stopped,
                                                          Moment::Stepping, Moment::Stopping)),
                         nameOfKilling);

} // namespace warpglass::test
