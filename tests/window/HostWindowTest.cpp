#include "client/Strings.h"
#include "models/VariableModel.h"
#include "support/TemporaryFolders.h"
#include "support/Tour.h"
#include "support/Window.h"
#include "widgets/SourceView.h"

#include <QAbstractButton>
#include <QCoreApplication>
#include <QLabel>
#include <QLineEdit>
#include <QTextBlock>
#include <csignal>
#include <gmock/gmock.h>

namespace warpglass::test {
namespace {

using testing::HasSubstr;
using ui::Marker;
using Topic = ui::Banners::Topic;

void stopInLoop(Window& window) {
    window.configure(testProgram("host_tour"));
    window.clickMargin(tourLine("loop"));
    window.pressAndSettle(Qt::Key_F5);
}

void addConditional(Window& window, int line, const QString& condition) {
    window.source()->goToLine(line);
    window.press(Qt::ALT | Qt::Key_F9);
    window.enter("condition", condition);
}

} // namespace

TEST(HostWindow, StepsMarkChangesAndValuesCanBeEdited) {
    Window window;
    stopInLoop(window);
    EXPECT_EQ(window.markedLine(), tourLine("loop"));
    window.pressAndSettle(Qt::Key_F10);
    EXPECT_EQ(window.valueOf("locals", "total"), "3");
    EXPECT_TRUE(looksChanged(window.row("locals", "total").siblingAtColumn(ui::VariableModel::ValueColumn)));
    EXPECT_FALSE(looksChanged(window.row("locals", "round").siblingAtColumn(ui::VariableModel::ValueColumn)));

    window.pressAndSettle(Qt::CTRL | Qt::SHIFT | Qt::Key_F5);
    EXPECT_EQ(window.valueOf("locals", "total"), "0");
    EXPECT_FALSE(looksChanged(window.row("locals", "total").siblingAtColumn(ui::VariableModel::ValueColumn)));
    window.pressAndSettle(Qt::Key_F10);

    window.clickCell("locals", window.row("locals", "total"));
    window.press(Qt::Key_F2);
    window.type("1000");
    window.pressAndSettle(Qt::Key_Return);
    EXPECT_EQ(window.valueOf("locals", "alias"), "1000");

    window.pressAndSettle(Qt::Key_F5);
    window.pressAndSettle(Qt::Key_F11);
    window.clickCell("frames", window.row("frames", "tour"));
    window.settle();
    EXPECT_TRUE(window.source()->position()->isCaller);
    EXPECT_EQ(window.valueOf("locals", "round"), "2");

    window.clickMargin(tourLine("loop"));
    window.source()->goToLine(tourLine("print"));
    window.pressAndSettle(Qt::CTRL | Qt::Key_F10);
    EXPECT_EQ(window.valueOf("locals", "total"), "1042");
    window.pressAndSettle(Qt::CTRL | Qt::SHIFT | Qt::Key_F5);
    EXPECT_EQ(window.stateText(), "The program ended with status 0.");
}

TEST(HostWindow, MarginTellsTheStatesApart) {
    Window window;
    window.configure(testProgram("host_tour"));
    window.clickMargin(tourLine("comment"));
    addConditional(window, tourLine("print"), "nosuch == 1");
    addConditional(window, tourLine("loop"), "round == 3");
    window.clickMargin(tourLine("loop") - 2);
    window.press(Qt::CTRL | Qt::Key_F9);
    window.press(Qt::CTRL | Qt::Key_B);
    window.enter("function", "not_loaded_yet");
    window.pressAndSettle(Qt::Key_F5);

    const auto& marks = window.source()->marks();
    EXPECT_EQ(marks.at(tourLine("loop")).marker, Marker::Limited);
    EXPECT_EQ(marks.at(tourLine("comment")).marker, Marker::Moved);
    EXPECT_EQ(marks.at(tourLine("after")).marker, Marker::Plain);
    EXPECT_EQ(marks.at(tourLine("loop") - 2).marker, Marker::Disabled);
    EXPECT_EQ(marks.at(tourLine("print")).marker, Marker::Failed);
    EXPECT_THAT(marks.at(tourLine("print")).toolTip.toStdString(), HasSubstr("No symbol"));
    window.press(Qt::ALT | Qt::Key_5);
    EXPECT_TRUE(window.row("breakpoints", "not_loaded_yet").siblingAtColumn(3).data().toString().startsWith("Waiting"));
    EXPECT_EQ(window.model("breakpoints").index(0, 2).data(), "1");
    window.screenshot("breakpoints");
}

TEST(HostWindow, DialogsKeepBadInputAndSayWhatIsWrong) {
    Window window;
    window.configure(testProgram("host_tour"));
    window.press(Qt::ALT | Qt::Key_F9);
    window.fill("condition", "total > 1");
    window.enter("threadY", "9-4");
    EXPECT_THAT(window.find<QLabel>("problem")->text().toStdString(), HasSubstr("ends before it starts"));
    window.enter("threadY", "4-9");
    EXPECT_EQ(window.session().breakpoints().all().at(0).condition, "total > 1");

    window.press(Qt::CTRL | Qt::Key_E);
    window.enter("arguments", "'open");
    EXPECT_THAT(window.find<QLabel>("problem")->text().toStdString(), HasSubstr("never closed"));
    window.press(Qt::Key_Escape);
}

TEST(HostWindow, ProgramGetsItsConfigurationAndTerminalInput) {
    Window window;
    const auto folder = freshFolder();
    const auto terminal = [&] { return window.find<QPlainTextEdit>("terminal")->toPlainText(); };
    window.configure(testProgram("host_tour"), "show 'two words'");
    window.press(Qt::CTRL | Qt::Key_E);
    window.fill("environment", "TOUR=yes");
    window.enter("folder", folder);
    window.press(Qt::Key_F5);
    waitUntil("the output", [&] { return terminal().contains("tty="); });
    EXPECT_EQ(terminal(), "[two words]\ncwd=" + folder + "\nTOUR=[yes]\ntty=1\n");
    window.settle();

    window.press(Qt::CTRL | Qt::Key_E);
    window.enter("arguments", "ask");
    window.press(Qt::Key_F5);
    waitUntil("the prompt", [&] { return terminal() == "Name? "; });
    window.enter("terminalInput", "Ada");
    waitUntil("the answer", [&] { return terminal() == "Name? Ada\nHello, Ada\n"; });
    window.pressAndSettle(Qt::CTRL | Qt::Key_D);
    EXPECT_EQ(window.stateText(), "The program ended with status 0.");
}

TEST(HostWindow, RunKeepsItsConfiguration) {
    Window window;
    stopInLoop(window);
    EXPECT_FALSE(window.find<QWidget>("configurations")->isEnabled());
    window.press(Qt::CTRL | Qt::Key_E);
    for (const char* chooser : {"newConfiguration", "copyConfiguration", "deleteConfiguration"})
        EXPECT_FALSE(window.find<QWidget>(chooser)->isEnabled()) << chooser;
    window.enter("arguments", "exit 3");
    window.pressAndSettle(Qt::Key_F5);
    EXPECT_EQ(window.valueOf("locals", "round"), "2");
    window.pressAndSettle(Qt::CTRL | Qt::SHIFT | Qt::Key_F5);
    EXPECT_EQ(window.stateText(), "The program ended with status 3.");
}

TEST(HostWindow, RecentDumpDoesNotEndARun) {
    Window window;
    window.main().profile().rememberDump(sampleDump("big_grid_2"));
    stopInLoop(window);
    window.find<QAbstractButton>("recentDump")->click();
    window.settle();
    EXPECT_THAT(window.banner(Topic::Refusal).toStdString(), HasSubstr("Stop the program"));
    EXPECT_EQ(window.valueOf("locals", "round"), "1");
}

TEST(HostWindow, QuickSearchOpensSourcesAndFindFindsText) {
    Window window;
    window.main().openFromCommandLine({qt(testProgram("host_tour"))});
    window.settle();
    window.press(Qt::CTRL | Qt::Key_W);
    window.press(Qt::CTRL | Qt::Key_P);
    window.type("tour:" + QString::number(tourLine("struct")));
    window.settle();
    window.screenshot("quick-open");
    window.press(Qt::Key_Return);
    EXPECT_EQ(window.source()->cursorLine(), tourLine("struct"));
    EXPECT_FALSE(window.source()->textCursor().block().layout()->formats().isEmpty()) << "\"struct\" is highlighted";

    window.press(Qt::CTRL | Qt::Key_F);
    window.type("TRIPLE");
    EXPECT_EQ(window.find<QLabel>("findCount")->text(), "1 of 2");
    window.press(Qt::Key_F3);
    EXPECT_EQ(window.source()->cursorLine(), tourLine("loop"));
    window.press(Qt::Key_F3);
    EXPECT_EQ(window.source()->cursorLine(), tourLine("callee") - 1);
    window.press(Qt::CTRL | Qt::Key_G);
    window.type("7");
    window.press(Qt::Key_Return);
    EXPECT_EQ(window.source()->cursorLine(), 7);
}

TEST(HostWindow, EverythingIsThereAtTheNextStart) {
    const auto settings = freshFolder() + "/settings.json";
    {
        Window window(settings);
        window.configure(testProgram("host_tour"));
        addConditional(window, tourLine("loop"), "round == 3");
        window.enter("addWatch", "total * 2");
        window.enter("addColumn", "round");
        window.find<QWidget>("CallStackDock")->close();
    }
    Window window(settings);
    EXPECT_FALSE(window.find<QWidget>("CallStackDock")->isVisible());
    EXPECT_EQ(window.source()->marks().count(tourLine("loop")), 1U);
    EXPECT_THAT(window.main().profile().configuration().warpWatch, testing::ElementsAre("round"));
    window.pressAndSettle(Qt::Key_F5);
    EXPECT_EQ(window.valueOf("watches", "total * 2"), "18");
}

TEST(HostWindow, DamagedSettingsAreReported) {
    Window window(writeFile(freshFolder() + "/settings.json", "{\"version\": 1, \"conf"));
    EXPECT_THAT(window.banner(Topic::Settings).toStdString(), HasSubstr("settings.json.damaged-"));
}

TEST(HostWindow, MissingProgramOrCudaGdbIsOneMessageAndKeepsTheSettings) {
    Window window;
    window.press(Qt::ALT | Qt::Key_2);
    window.enter("addWatch", "kept");
    window.configure("/no/such/program");
    window.pressAndSettle(Qt::Key_F5);
    EXPECT_EQ(window.banner(Topic::Refusal), "The program /no/such/program does not exist.");
    window.click("bannerAction");
    window.enter("program", qt(testProgram("host_tour")));
    window.settle();

    window.press(Qt::CTRL | Qt::Key_Comma);
    window.enter("cudaGdb", "/no/cuda-gdb");
    window.pressAndSettle(Qt::Key_F5);
    EXPECT_THAT(window.banner(Topic::Finding).toStdString(), HasSubstr("cuda-gdb was not found"));
    EXPECT_EQ(window.banner(Topic::Refusal), "");
    EXPECT_TRUE(window.row("watches", "kept").isValid());
}

TEST(HostWindow, LossOfCudaGdbOffersARestart) {
    Window window;
    stopInLoop(window);
    kill(static_cast<pid_t>(descendantsOf(window.session().connection().processId()).at(0)), SIGKILL);
    waitUntil("the banner", [&] { return window.banner(Topic::Failure).contains("cuda-gdb was ended"); });
    waitUntil("the locals to go", [&] { return window.model("locals").rowCount() == 0; });
    window.screenshot("lost");
    window.click("bannerAction");
    window.settle();
    EXPECT_EQ(window.markedLine(), tourLine("loop"));
    EXPECT_EQ(window.banner(Topic::Failure), "");
}

TEST(HostWindow, ClosingLeavesNoProcessOrTemporaryFile) {
    std::vector<qint64> started;
    {
        Window window;
        window.configure(testProgram("host_tour"), "spin");
        window.press(Qt::Key_F5);
        waitUntil("the program",
                  [&] { return window.find<QPlainTextEdit>("terminal")->toPlainText().contains("pid"); });
        started = descendantsOf(QCoreApplication::applicationPid());
        ASSERT_EQ(started.size(), 3U);
    }
    EXPECT_TRUE(std::none_of(started.begin(), started.end(), isAlive));
    EXPECT_TRUE(temporaryFolders().isEmpty());
}

} // namespace warpglass::test
