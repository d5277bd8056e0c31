// Hasty users, a frozen cuda-gdb, long sessions and loud programs.
#include "client/Strings.h"
#include "models/Colors.h"
#include "support/Memory.h"
#include "support/TemporaryFolders.h"
#include "support/Tour.h"
#include "support/Window.h"

#include <QCoreApplication>
#include <QLabel>
#include <QPlainTextEdit>
#include <csignal>
#include <gmock/gmock.h>
#include <malloc.h>
#include <qtestsupport_core.h>

namespace warpglass::test {

class Strain : public testing::Test {
protected:
    void configure(const std::string& mode, const QString& mark) {
        window.main().profile().edit([&](client::Settings& settings) {
            settings.configuration() = {.launch = {testProgram("host_tour"), {mode}},
                                        .breakpoints = {{.file = "host_tour.cpp", .line = tourLine(mark)}}};
        });
    }

    /// A local's value, unless it is absent or grey.
    std::optional<int> shown(const QString& name) {
        const auto& locals = window.model("locals");
        const auto rows = locals.match(locals.index(0, 0), Qt::DisplayRole, name, 1, Qt::MatchExactly);
        const auto cell = rows.value(0).siblingAtColumn(1);
        if (!cell.isValid() || cell.data(Qt::ForegroundRole) == QVariant(ui::colors().muted))
            return std::nullopt;
        return cell.data().toInt();
    }

    std::vector<qint64> processes() { return descendantsOf(window.session().connection().processId()); }

    void expectStopToEnd(const std::vector<qint64>& started) {
        window.pressAndSettle(Qt::SHIFT | Qt::Key_F5);
        EXPECT_EQ(window.session().state(), client::SessionState::Idle);
        waitUntil("all to end", [&] { return std::ranges::none_of(started, isAlive); });
        EXPECT_TRUE(temporaryFolders().isEmpty());
    }

    void freezeAndPress(QKeyCombination key, const QString& words) {
        const auto started = processes();
        kill(static_cast<pid_t>(started.at(0)), SIGSTOP);
        window.press(key);
        waitUntil("the message", [&] { return window.find<QLabel>("activityText")->text().contains(words); });
        window.screenshot("frozen");
        expectStopToEnd(started);
        window.pressAndSettle(Qt::Key_F5);
        EXPECT_EQ(shown("argc"), 2);
    }

    Window window;
};

TEST_F(Strain, FrozenCudaGdbAtAStopIsToldAndCanBeEnded) {
    configure("spin", "call");
    window.pressAndSettle(Qt::Key_F5);
    freezeAndPress(Qt::Key_F11, "frozen. Stop ends it");
}

TEST_F(Strain, FrozenCudaGdbInARunIsToldAtAPause) {
    configure("spin", "call");
    window.pressAndSettle(Qt::Key_F5);
    window.press(Qt::Key_F5);
    waitUntil("the run", [&] { return window.find<QPlainTextEdit>("terminal")->toPlainText().contains("pid"); });
    freezeAndPress(Qt::CTRL | Qt::Key_F6, "To end the run, choose Stop");
}

TEST_F(Strain, HeldF10ShowsNoStaleValueAndAThousandStepsTakeNoMemory) {
    configure("tour", "fill");
    window.pressAndSettle(Qt::Key_F5);
    int steps = 0;
    window.press(Qt::Key_F9);
    QObject owner;
    QObject::connect(&window.session(), &client::DebugSession::stopped, &owner, [&] { ++steps; });
    // The loop has two lines.
    const auto holdUntil = [&](int last) {
        for (int turns = 0; steps < last; ++turns) {
            if (turns % 50 < 40)
                window.press(Qt::Key_F10);
            QTest::qWait(1);
            if (const auto index = shown("index")) {
                ASSERT_EQ(*index, steps / 2);
            }
        }
        window.settle();
    };
    const auto agent = window.session().connection().processId();
    holdUntil(100);
    const auto ours = mallinfo2().uordblks;
    const auto agents = kilobytesOf(agent, "RssAnon");
    holdUntil(1100);
    EXPECT_EQ(shown("index"), steps / 2);
    EXPECT_LT(mallinfo2().uordblks, ours + 500'000);
    EXPECT_LT(kilobytesOf(agent, "RssAnon"), agents + 200);
}

TEST_F(Strain, StopAtAnyMomentOfAStartLeavesNothingAndNoMessage) {
    configure("spin", "call");
    for (int delay = 0; delay < 400; delay += 25) {
        window.press(Qt::Key_F5);
        QTest::qWait(delay);
        expectStopToEnd(processes());
        EXPECT_EQ(window.stateText() + window.banner(ui::Banners::Topic::Refusal), "Ready.");
        EXPECT_EQ(shown("argc"), std::nullopt);
    }
    window.pressAndSettle(Qt::Key_F5);
    EXPECT_EQ(shown("argc"), 2);
}

TEST_F(Strain, FocusThatChangesWhileViewsLoadShowsOnlyItsOwnValues) {
    window.openSampleDump("big_grid_diverged");
    window.enter("addColumn", "i");
    window.press(Qt::CTRL | Qt::Key_F11);
    const auto index = [&] {
        const auto& gpu = window.session().focus().gpu.value();
        return static_cast<int>(256 * gpu.block.x + gpu.thread.x);
    };
    for (int round = 0; round < 60; ++round) {
        window.press(Qt::Key_F8);
        for (int turns = 0; turns < round % 6 * 4; ++turns) {
            QTest::qWait(1);
            if (const auto value = shown("i")) {
                ASSERT_EQ(*value, index());
            }
        }
        if (round % 10 == 9) {
            window.settle();
            ASSERT_EQ(shown("i"), index());
            ASSERT_EQ(window.laneCell(0, "i").toInt(), index() / 32 * 32);
        }
    }
}

TEST_F(Strain, HundredMegabytesOfOutputKeepTheirEndAndLittleMemory) {
    configure("flood", "crash");
    const auto before = kilobytesOf(QCoreApplication::applicationPid(), "RssAnon");
    window.pressAndSettle(Qt::Key_F5);
    EXPECT_EQ(window.stateText(), "The program ended with status 0.");
    const auto* terminal = window.find<QPlainTextEdit>("terminal");
    waitUntil("the last line", [&] { return terminal->toPlainText().endsWith(" 1000000\n"); });
    EXPECT_LE(terminal->blockCount(), 10'000);
    EXPECT_LT(kilobytesOf(QCoreApplication::applicationPid(), "RssAnon"), before + 40'000);
}

} // namespace warpglass::test
