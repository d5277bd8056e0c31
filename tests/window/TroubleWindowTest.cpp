#include "client/Strings.h"
#include "support/CliReport.h"
#include "support/Window.h"
#include "widgets/SourceView.h"

#include <QLabel>

namespace warpglass::test {
namespace {

using testing::HasSubstr;

class TroubleWindow : public testing::Test {
protected:
    void open(const QString& dump) {
        window.main().profile().edit([](auto& settings) { settings.sourceFolders = {projectFile("samples")}; });
        window.main().openFromCommandLine({qt(sampleDump(dump))});
        window.settle();
    }

    ThreadIdx focused() { return window.session().focus().gpu.value().thread; }

    Window window;
};

} // namespace

TEST_F(TroubleWindow, FaultOpensItsReportWhoseRowsLeadToLanesAndCallers) {
    open("bad_access_global");
    window.screenshot("fault-chain");
    EXPECT_EQ(window.markedLine(), markedLine("samples/bad_access.cu", "load"));
    EXPECT_EQ(focused(), (ThreadIdx{37, 0, 0}));
    EXPECT_THAT(window.find<QLabel>("faultHeading")->text().toStdString(), HasSubstr("LD.E R8"));
    window.clickCell("faultLanes", window.row("faultLanes", "40,0,0"));
    window.settle();
    EXPECT_EQ(focused(), (ThreadIdx{40, 0, 0}));
    window.clickCell("faultChain", window.row("faultChain", "gather"));
    EXPECT_EQ(window.source()->cursorLine(), markedLine("samples/bad_access.cu", "call"));
}

TEST_F(TroubleWindow, FaultShowsTenInlinedCallsWithShortNames) {
    open("deep_inlines");
    window.screenshot("fault-inlines");
    const auto& chain = window.model("faultChain");
    ASSERT_EQ(chain.rowCount(), 11);
    EXPECT_EQ(chain.index(0, 0).data().toString().toStdString(), "inFragment<PipelineStage<…> >");
    EXPECT_THAT(chain.index(0, 0).data(Qt::ToolTipRole).toString().toStdString(), HasSubstr("double, 32, 8"));
    for (int level = 0; level < 10; ++level) {
        window.clickCell("faultChain", chain.index(level, 0));
        EXPECT_EQ(window.source()->cursorLine(), markedLine("samples/deep_inlines.cu", "fault") + level);
    }
    window.clickCell("faultChain", chain.index(10, 0));
    EXPECT_EQ(window.source()->cursorLine(), markedLine("samples/deep_inlines.cu", "call"));
}

TEST_F(TroubleWindow, HangOpensTheGroupsAndAClickGoesToAWaitingLane) {
    open("stuck_block");
    const int barrier = markedLine("samples/stuck_block.cu", "barrier");
    EXPECT_EQ(window.source()->noteOn(barrier), "31 lanes waiting");
    window.clickCell("threadGroups", window.row("threadGroups", "at the barrier at stuck_block.cu:11"));
    window.settle();
    EXPECT_EQ(focused(), (ThreadIdx{0, 0, 0}));
    EXPECT_THAT(window.source()->noteOn(window.markedLine()).toStdString(), HasSubstr("is not active"));
}

TEST_F(TroubleWindow, TraceDrawsItsStreamsAndOffersALaunch) {
    const auto command = recordedTrace("six_streams");
    window.main().profile().edit([&](client::Settings& settings) {
        settings.configuration() = {.launch = {command[0], {command.begin() + 1, command.end()}}};
    });
    window.pressAndSettle(Qt::CTRL | Qt::Key_T);
    window.press(Qt::ALT | Qt::SHIFT | Qt::Key_T);
    const auto* details = window.find<QLabel>("timelineDetails");
    EXPECT_THAT(details->text().toStdString(), HasSubstr("22 in all"));
    EXPECT_FALSE(window.find<QWidget>("debugLaunch")->isEnabled());
    window.press(Qt::Key_Right);
    window.press(Qt::Key_Down);
    for (int presses = 0; presses < 3 && !details->text().startsWith("stamp"); ++presses)
        window.press(Qt::Key_Right);
    window.screenshot("timeline");
    EXPECT_THAT(details->text().toStdString(), HasSubstr("stamp <<<(256,1,1), (256,1,1)>>>"));
    window.click("debugLaunch");
    window.settle();
    const auto& aim = window.session().breakpoints().all().at(0);
    EXPECT_EQ(aim.function, "stamp");
    EXPECT_TRUE(aim.launch);
}

} // namespace warpglass::test
