#include "shell/Launcher.h"
#include "support/Window.h"
#include "widgets/SourceView.h"

#include <QAction>
#include <QComboBox>
#include <QMenu>
#include <QTextBrowser>
#include <gtest/gtest.h>

namespace warpglass::test {

TEST(ReplayWindow, OpensAChosenFileAndStepsBack) {
    Window window;
    window.main().findChild<QAction*>("openRecording")->trigger();
    window.answerFileDialog(QString::fromStdString(sampleRecording()));
    window.settle();
    window.pressAndSettle(Qt::ALT | Qt::Key_BracketLeft);
    EXPECT_EQ(window.markedLine(), 17);
}

TEST(ReplayWindow, ContinuesToTheSavedStopAndThenToTheEnd) {
    Window window;
    window.click("openSampleButton");
    window.settle();
    EXPECT_EQ(window.find<QComboBox>("configurations")->currentText(), "masked_softmax_nan.wgrec");
    window.pressAndSettle(Qt::ALT | Qt::Key_F5);
    EXPECT_EQ(window.markedLine(), 10);
    window.pressAndSettle(Qt::Key_F5);
    EXPECT_EQ(window.markedLine(), 18);
    window.pressAndSettle(Qt::Key_F5);
    EXPECT_EQ(window.markedLine(), 19);
    window.pressAndSettle(Qt::Key_F5);
    EXPECT_TRUE(window.banner(ui::Banners::Topic::Refusal).startsWith("This is the end of the recording."));
}

TEST(ReplayWindow, DoesWhatTheTutorialSays) {
    Window window;
    window.click("openSampleButton");
    window.settle();
    window.screenshot("tutorial");
    EXPECT_EQ(window.laneCell(5, "own_max"), "-inf");
    EXPECT_EQ(window.laneCell(4, "sum"), "NaN");

    window.source()->goToLine(18);
    ASSERT_TRUE(window.source()->find("sum"));
    window.source()->setFocus();
    window.pressAndSettle(Qt::CTRL | Qt::Key_J);
    window.clickCell("origin", window.model("origin").index(window.model("origin").rowCount() - 1, 1));
    window.settle();
    window.enter("addWatch", "x,8");
    window.settle();
    window.screenshot("tutorial-origin");
    EXPECT_EQ(window.valueOf("watches", "x,8").count("-inf"), 8);
    EXPECT_EQ(window.valueOf("locals", "sum"), "0");
    window.pressAndSettle(Qt::Key_F10);
    EXPECT_TRUE(window.valueOf("locals", "sum").startsWith("NaN"));
    window.pressAndSettle(Qt::ALT | Qt::Key_BracketLeft);
    EXPECT_EQ(window.valueOf("locals", "sum"), "0");
}

TEST(ReplayWindow, OpensFromTheTutorialAndFollowsAnotherInput) {
    Window window;
    window.find<QAction>("tutorial")->trigger();
    window.find<QTextBrowser>("manual")->setSource(QUrl("../samples/masked_softmax_nan.wgrec"));
    window.find<QTextBrowser>("manual")->window()->close();
    window.settle();
    window.press(Qt::ALT | Qt::SHIFT | Qt::Key_O);
    window.enter("originExpression", "sum");
    window.settle();
    const auto& origin = window.model("origin");
    ASSERT_EQ(origin.index(3, 4).data(), "mul.f32 of NaN and 0");
    window.clickCell("origin", origin.index(3, 3));
    auto* menu = window.main().findChild<QMenu*>("originInputs");
    ASSERT_EQ(menu->actions().at(1)->text(), "Follow 0");
    menu->actions().at(1)->trigger();
    menu->close();
    waitUntil("the other input's origin", [&] { return origin.index(3, 3).data() == "0 ▾"; });
    EXPECT_EQ(origin.index(4, 4).data(), "worked out in expf");
    window.screenshot("origin-input");
}

TEST(ReplayWindow, TracesANanToItsLineAndListsThatLinesPasses) {
    Window window;
    window.screenshot("welcome");
    window.click("openSampleButton");
    window.settle();
    window.screenshot("sample-recording");
    EXPECT_EQ(window.markedLine(), 18);
    EXPECT_TRUE(window.valueOf("locals", "sum").contains("NaN"));

    window.press(Qt::ALT | Qt::SHIFT | Qt::Key_O);
    window.enter("originExpression", "sum");
    window.settle();
    const auto& origin = window.model("origin");
    const auto last = origin.index(origin.rowCount() - 1, 1);
    EXPECT_EQ(last.data().toString(), "masked_softmax_nan.cu:13");
    window.clickCell("origin", last);
    window.settle();
    EXPECT_EQ(window.markedLine(), 13);
    EXPECT_EQ(window.session().focus().gpu.value().thread.x, 5U);
    EXPECT_EQ(window.valueOf("locals", "own_max"), "-inf");
    EXPECT_EQ(window.valueOf("locals", "j"), "0");
    EXPECT_EQ(window.source()->counts().at(13), "9×32") << "the loop tests its condition nine times";
    window.screenshotInBothThemes("origin");

    window.press(Qt::ALT | Qt::SHIFT | Qt::Key_Y);
    window.enter("historyExpression", "own_max");
    window.settle();
    const auto& history = window.model("history");
    EXPECT_EQ(history.index(0, 1 + 5).data().toString(), "-inf");
    window.clickCell("history", history.index(0, 1 + 1));
    window.settle();
    ASSERT_GT(history.rowCount(), 4) << "the rows are now the values of thread 1";
    window.clickCell("history", history.index(history.rowCount() - 1, 1 + 1));
    window.settle();
    EXPECT_EQ(window.session().focus().gpu.value().thread.x, 1U);
    EXPECT_EQ(window.valueOf("locals", "own_max"), "4");
    window.screenshotInBothThemes("history");
}

} // namespace warpglass::test
