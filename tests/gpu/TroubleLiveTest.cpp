#include "gpu/Scenario.h"
#include "support/Faults.h"
#include "support/Window.h"
#include "widgets/TimelineView.h"

#include <QLabel>

namespace warpglass::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

} // namespace

TEST_F(LiveGpu, AssertInOptimisedCodeIsOnItsOwnLine) {
    expectReport(reportOf({"run", "--", builtSample("bad_access_optimised"), "assert"}), knownFault("assert"));
}

TEST_F(LiveGpu, CliSaysThatOutputIsPendingAndThatDebugInformationIsMissing) {
    const auto held = reportOf({"run", "--break", "silent_launch.cu:8", "--", builtSample("silent_launch")});
    EXPECT_EQ(held["stop"]["outputPending"], true);
    const auto bare = reportOf({"run", "--break", "early_return.cu:9", "--", builtSample("early_return_bare")});
    EXPECT_THAT(codesIn(bare), testing::Each("no-device-debug-info"));
    EXPECT_THAT(bare["findings"].back()["message"], HasSubstr("early_return.cu:9"));
}

TEST_F(LiveGpu, TraceHasEachStreamAndSurvivesACrash) {
    for (const bool crashes : {false, true}) {
        const auto program = builtSample("six_streams");
        const auto report = traceOf(crashes ? Words{program, "crash"} : Words{program});
        std::set<int> streams;
        for (const auto& launch : report["launches"]) {
            EXPECT_GT(launch["duration"], 0);
            if (launch["kernel"] == "stamp")
                streams.insert(launch["stream"].get<int>());
        }
        EXPECT_EQ(streams.size(), 6U);
        EXPECT_EQ(report["launches"].size(), crashes ? 6U : 8U);
        EXPECT_EQ(report["copies"].size(), crashes ? 13U : 14U);
        EXPECT_EQ(report["exitCode"], crashes ? 134 : 0);
        EXPECT_EQ(report["findings"], json::array());
    }
}

TEST_F(LiveGpu, TraceTellsOfARejectedLaunchWithItsLine) {
    const auto report = traceOf({builtSample("silent_launch")});
    ASSERT_THAT(codesIn(report), ElementsAre("launch-rejected"));
    EXPECT_EQ(report["findings"][0]["line"], markedLine("samples/silent_launch.cu", "bad_launch"));
    EXPECT_THAT(report["findings"][0]["message"], HasSubstr("shared memory"));
    EXPECT_EQ(report["failedCalls"].size(), 1U);
    EXPECT_THAT(codesIn(traceOf({builtSample("bad_calls")})),
                ElementsAre("launch-rejected", "launch-rejected", "api-error"));
}

TEST_F(LiveGpu, EachSanitizerToolFindsItsMistake) {
    for (const char* tool : {"memcheck", "racecheck", "initcheck", "synccheck"}) {
        const auto report = reportOf({"check", "--tool", tool, "--", builtSample("quiet_bugs"), tool});
        ASSERT_THAT(codesIn(report), ElementsAre("sanitizer")) << report;
        EXPECT_EQ(report["findings"][0]["line"], markedLine("samples/quiet_bugs.cu", tool)) << report;
    }
    EXPECT_EQ(reportOf({"check", "--", builtSample("early_return")})["findings"], json::array());
}

TEST_F(LiveGpu, WindowGoesFromAFaultThroughTheSanitizerToItsThread) {
    Window window;
    window.configure(builtSample("cut_pointer"));
    window.pressAndSettle(Qt::Key_F5);
    window.screenshot("fault-live");
    window.takeOffer("Rerun under Compute Sanitizer");
    waitUntil("the check", [&] { return window.session().capabilities().runsProgram; });
    window.settle();
    window.screenshot("sanitizer-live");
    window.takeOffer("Break on That Thread at cut_pointer.cu:13");
    window.settle();
    EXPECT_EQ(window.session().lastStop().reason, StopReason::Breakpoint);
    EXPECT_EQ(window.valueOf("locals", "i"), "101");
}

TEST_F(LiveGpu, WindowTracesAndDebugsTheLaunchThatIsChosen) {
    Window window;
    window.configure(builtSample("heat_plate"), "5");
    window.pressAndSettle(Qt::CTRL | Qt::Key_T);
    window.press(Qt::ALT | Qt::SHIFT | Qt::Key_T);
    const auto isThird = [&] {
        const auto details = window.find<QLabel>("timelineDetails")->text();
        return details.startsWith("diffuse") && details.contains("its launch 3");
    };
    for (int presses = 0; presses < 30 && !isThird(); ++presses)
        window.press(Qt::Key_Right);
    window.screenshot("timeline-live");
    window.click("debugLaunch");
    window.settle();
    EXPECT_EQ(window.valueOf("locals", "step"), "3");
    window.choose("timelineRun", 1);
    window.screenshot("launch-list");
}

} // namespace warpglass::test
