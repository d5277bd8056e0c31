#include "base/Text.h"
#include "gpu/Scenario.h"
#include "support/CliReport.h"
#include "support/Window.h"

#include <QTest>

namespace warpglass::test {

TEST_F(LiveGpu, PauseNamesAShuffleWhoseMaskHasLanesThatSkipIt) {
    for (const char* name : {"shuffle_mask_hang", "shuffle_mask_hang_optimised"}) {
        const auto report = reportOf({"run", "--pause-after", "5", "--", testProgram(name)});
        EXPECT_THAT(codesIn(report), testing::Not(testing::Contains("barrier-wait")));
        ASSERT_THAT(codesIn(report), testing::Contains("warp-wait")) << report;
        EXPECT_EQ(report["findings"].back()["line"], 12);
    }
}

TEST_F(LiveGpu, PauseNamesTheLaneThatItsWarpWaitsFor) {
    const auto report = reportOf({"run", "--pause-after", "5", "--", testProgram("warp_waits"), "spin"});
    ASSERT_EQ(codesIn(report), Words{"warp-wait"}) << report;
    EXPECT_EQ(report["findings"][0]["line"], markedLine("tests/programs/warp_waits.cu", "spin"));
    EXPECT_THAT(report["findings"][0]["message"], testing::HasSubstr("thread (5,0,0), which is in a loop"));
}

TEST_F(LiveGpu, PauseInABusyLoopOfShufflesGetsNoFinding) {
    const auto report = reportOf({"run", "--pause-after", "5", "--", testProgram("warp_waits")});
    EXPECT_EQ(report["stop"]["kernel"], "busy");
    EXPECT_EQ(codesIn(report), Words()) << report;
}

/// The parameters are the command, and the build of `endless_waits.cu`.
class EndlessWait : public LiveGpu, public testing::WithParamInterface<std::tuple<std::string, std::string>> {
protected:
    static json pausedIn(const char* kernel) {
        const auto& [command, build] = GetParam();
        return reportOf({command, "--pause-after", "4", "--", testProgram(("endless_waits" + build).c_str()), kernel});
    }

    static void expectWait(const char* kernel, const char* evidence) {
        const auto report = pausedIn(kernel);
        const auto codes = codesIn(report);
        ASSERT_THAT(codes, testing::Contains("barrier-wait")) << report;
        const auto& finding =
            report["findings"][static_cast<std::size_t>(std::ranges::find(codes, "barrier-wait") - codes.begin())];
        EXPECT_EQ(finding["line"], markedLine("tests/programs/endless_waits.cu", kernel));
        EXPECT_THAT(finding["message"], testing::HasSubstr(evidence));
    }

    static bool isRecorded() { return std::get<0>(GetParam()) == "record"; }
};

TEST_P(EndlessWait, MbarrierSaysWhatItStillExpects) {
    expectWait("arrivals", "still expects 5 of its 64 arrivals");
    expectWait("bytes", "has had all of its arrivals, but still expects 768 bytes");
}

TEST_P(EndlessWait, GridSyncNamesTheBlocksThatNeverCome) {
    expectWait("grid", isRecorded() ? "in a grid-wide sync" : "Block (5,0,0) has exited");
    expectWait("count", isRecorded() ? "in a loop" : "are not on the GPU");
}

TEST_P(EndlessWait, KernelThatPassesItsBarriersGetsNoFinding) {
    EXPECT_THAT(codesIn(pausedIn("busy")), testing::Not(testing::Contains("barrier-wait")));
}

INSTANTIATE_TEST_SUITE_P(Gpu, EndlessWait,
                         testing::Combine(testing::Values("run", "record"), testing::Values("", "_optimised")),
                         [](const auto& each) { return "Live_" + std::get<0>(each.param) + std::get<1>(each.param); });

TEST_F(LiveGpu, RecordingOfAHangNamesTheLanesThatItsWarpWaitsFor) {
    for (const char* name : {"shuffle_mask_hang", "shuffle_mask_hang_optimised"}) {
        const auto report =
            json::parse(runCli({"record", "--json", "--pause-after", "3", "--", testProgram(name)}).output);
        ASSERT_THAT(codesIn(report), testing::Contains("warp-wait")) << report;
        EXPECT_EQ(report["stop"]["line"], 12);
    }
}

TEST_F(LiveGpu, WindowGoesFromAPausedSearchForABugToWhoWaitsForWhom) {
    constexpr int millisecondsToHang = 5000;
    Window window;
    window.configure(testProgram("shuffle_mask_hang_optimised"));
    window.press(Qt::CTRL | Qt::Key_F5);
    QTest::qWait(millisecondsToHang);
    window.screenshot("find-the-hang-running");
    window.press(Qt::CTRL | Qt::Key_F6);
    waitUntil("the recording", [&] { return window.session().state() == client::SessionState::Stopped; });
    window.settle();
    window.screenshot("find-the-hang");
    EXPECT_EQ(window.markedLine(), 12);
    EXPECT_THAT(window.banner(ui::Banners::Topic::Finding).toStdString(), testing::HasSubstr("in a shuffle"));
}

TEST_F(LiveGpu, HangInAChildIsExplainedWithItsRank) {
    const auto result = runCli({"diagnose", "--json", "--pause-after", "5", "--", "sh", "-c", R"(RANK=2 "$0"; exit)",
                                testProgram("shuffle_mask_hang_optimised")});
    const auto report = json::parse(result.output);
    ASSERT_EQ(codesIn(report), Words{"warp-wait"}) << report << result.errors;
    EXPECT_EQ(report["stop"]["block"][0], 7);
    EXPECT_THAT(report["findings"][0]["message"], testing::HasSubstr("of rank 2"));
}

TEST_F(LiveGpu, CooperativeLaunchHasItsWholeGrid) {
    const auto line = concat("endless_waits.cu:", markedLine("tests/programs/endless_waits.cu", "grid"));
    const auto report =
        reportOf({"run", "--break", line, "--watch", "gridDim.x", "--", testProgram("endless_waits"), "grid"});
    EXPECT_EQ(report["values"]["gridDim.x"][0]["value"], "8");
}

} // namespace warpglass::test
