// Each part of a session is killed at seeded moments, while a kernel is recorded, checked, or stopped in a debugger.
#include "client/Strings.h"
#include "gpu/RecordedKernel.h"
#include "support/TemporaryFolders.h"
#include "support/Window.h"

#include <csignal>
#include <qtestsupport_core.h>
#include <random>

namespace warpglass::test {
namespace {

/// Kills the agent or the program in rounds, and checks what the user is left with.
class KernelKiller {
public:
    KernelKiller(const Launch& launch, const Breakpoint& breakpoint) : m_program(qt(launch.program)) {
        m_window.main().profile().edit([&](client::Settings& settings) {
            settings.configuration() = {.launch = launch, .breakpoints = {breakpoint}, .watches = {"threadIdx.x"}};
        });
    }

    /// With `waitsForStop`, the moments are counted from the first stop, and otherwise from the program's start.
    void killInRounds(QKeyCombination start, bool waitsForStop) {
        for (int round = 0; round < 6; ++round) {
            const bool killsAgent = round % 2 == 0;
            SCOPED_TRACE(testing::Message() << "round " << round);
            m_window.press(start);
            waitUntil("the program",
                      [&] { return programId() != 0 && (!waitsForStop || state() == client::SessionState::Stopped); });
            QTest::qWait(static_cast<int>(m_random() % (round < 2 ? 20 : 1500)));
            const auto started = descendantsOf(m_window.session().connection().processId());
            const auto victim = killsAgent ? m_window.session().connection().processId() : programId();
            ASSERT_NE(victim, 0);
            kill(static_cast<pid_t>(victim), SIGKILL);
            expectCleanEnd(killsAgent, started);
        }
        const auto saved = client::SettingsFile(m_settingsFile).load().settings.configuration();
        EXPECT_EQ(saved.breakpoints.size(), 1U);
        EXPECT_THAT(saved.watches, testing::ElementsAre("threadIdx.x"));
    }

private:
    client::SessionState state() { return m_window.session().state(); }

    qint64 programId() {
        for (const auto each : descendantsOf(m_window.session().connection().processId())) {
            if (QFile::symLinkTarget(QString("/proc/%1/exe").arg(each)) == m_program)
                return each;
        }
        return 0;
    }

    void expectCleanEnd(bool killedAgent, const std::vector<qint64>& started) {
        // A recording outlives its program, so it may be open now.
        waitUntil("the processes to end", [&] { return std::ranges::none_of(started, isAlive); });
        m_window.settle();
        if (state() == client::SessionState::Stopped && m_window.session().capabilities().canStepBack && !killedAgent)
            m_window.pressAndSettle(Qt::Key_F5);
        waitUntil("the end", [&] { return state() == client::SessionState::Idle; });
        const auto said = m_window.banner(ui::Banners::Topic::Failure) + m_window.stateText();
        EXPECT_THAT(said.toStdString(), testing::HasSubstr(killedAgent ? "agent crashed or was killed" : "status 137"));
        EXPECT_NO_THROW(waitUntil("the temporary files to go", [] { return temporaryFolders().isEmpty(); }));
    }

    QString m_program;
    std::mt19937 m_random{qEnvironmentVariable("WARPGLASS_SEED", "1").toUInt()};
    QString m_settingsFile = freshFolder() + "/settings.json";
    Window m_window{m_settingsFile};
};

constexpr auto spinningSource = "tests/programs/recorded.cu";

KernelRun spinningRun() {
    return {spinningSource, "wait", 1, 64, {bufferOf<int>(2)}};
}

Breakpoint atSpinningBarrier() {
    return {.file = "recorded.cu", .line = markedLine(spinningSource, "barrier")};
}

} // namespace

TEST_P(RecordedKernel, KillWhileRecordingIsToldAndLeavesNothingBehind) {
    KernelKiller(launchOf(spinningRun()), {.file = "recorded.cu", .line = markedLine(spinningSource, "blend")})
        .killInRounds(Qt::Key_F5, false);
}

TEST_P(RecordedKernel, KillWhileFindingTheBugIsToldAndLeavesNothingBehind) {
    KernelKiller(launchOf(spinningRun()), atSpinningBarrier()).killInRounds(Qt::CTRL | Qt::Key_F5, false);
}

TEST_F(LiveGpu, KillAtAStopInAKernelIsToldAndLeavesNothingBehind) {
    KernelKiller({program("big_grid"), {"2"}}, {.file = "big_grid.cu", .line = lineOf("big_grid", "body")})
        .killInRounds(Qt::Key_F5, true);
}

} // namespace warpglass::test
