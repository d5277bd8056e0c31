#include "gpu/Scenario.h"
#include "support/CliReport.h"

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

} // namespace warpglass::test
