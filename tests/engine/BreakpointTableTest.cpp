#include "engine/FakeRun.h"

namespace warpglass::test {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

using Breakpoints = FakeRun;

TEST_F(Breakpoints, ConditionIsSetOnlyOnceTheCodeHasLoadedAndItsFirstHitIsTestedHere) {
    start({at(3, "n > 1")});
    EXPECT_EQ(statusAt(3).state, BindState::Waiting);
    EXPECT_EQ(own().condition, "");
    fake.load({3});
    fake.values["(n > 1) ? 1 : 0"] = "0";
    fake.haltOnHost(Cause::Breakpoint, {3});
    EXPECT_THAT(settle(), ElementsAre("continue"));
    EXPECT_EQ(statusAt(3).state, BindState::Bound);
    EXPECT_EQ(own().condition, "n > 1");
    EXPECT_THAT(stops, IsEmpty());
}

TEST_F(Breakpoints, ConditionThatCannotBeEvaluatedFailsUntilItIsEdited) {
    start({at(3, "nothing")});
    fake.load({3});
    fake.haltOnHost(Cause::Breakpoint, {3});
    EXPECT_THAT(settle(), ElementsAre("continue"));
    EXPECT_EQ(statusAt(3).state, BindState::Failed);
    EXPECT_THAT(statusAt(3).reason, HasSubstr("“nothing”"));
    EXPECT_FALSE(own().enabled);
    edit({at(3, "n > 1")});
    fake.haltOnHost(Cause::Interrupt, {4});
    settle();
    EXPECT_EQ(statusAt(3).state, BindState::Bound);
    EXPECT_TRUE(own().enabled);
}

TEST_F(Breakpoints, LineWithNoCodeIsReportedAsMoved) {
    fake.load({4});
    start({at(2)});
    EXPECT_EQ(statusAt(2).state, BindState::Moved);
    EXPECT_EQ(statusAt(2).line, 4);
    EXPECT_THAT(findings, ElementsAre(FindingCode::BreakpointMoved));
}

TEST_F(Breakpoints, HitsBeforeTheWantedOneAreCountedAndPassed) {
    auto third = at(3);
    third.firstHit = 3;
    fake.load({3});
    start({third});
    for (int hit = 1; hit <= 3; ++hit) {
        fake.haltOnHost(Cause::Breakpoint, {3});
        EXPECT_EQ(settle().size(), hit < 3 ? 1U : 0U);
    }
    EXPECT_EQ(stops.size(), 1U);
    EXPECT_EQ(statusAt(3).hits, 3U);
}

TEST_F(Breakpoints, EditsDuringARunShareOneUnseenHalt) {
    fake.load({3, 4});
    start({at(3)});
    edit({at(3), at(4)});
    edit({at(4)});
    EXPECT_THAT(settle(), ElementsAre("interrupt"));
    EXPECT_EQ(own().place, "3");
    fake.haltOnHost(Cause::Interrupt, {2});
    EXPECT_THAT(settle(), ElementsAre("continue"));
    EXPECT_EQ(own().place, "4");
    EXPECT_THAT(stops, IsEmpty());
}

TEST_F(Breakpoints, LaunchLimitHasLaunchesAnnouncedAndSaysWhenItCountsLate) {
    auto limited = at(8);
    limited.launch = 2;
    fake.load({8});
    start({});
    EXPECT_FALSE(fake.settings.announceLaunches);
    edit({limited});
    fake.haltOnHost(Cause::Interrupt, {2});
    settle();
    EXPECT_TRUE(fake.settings.announceLaunches);
    EXPECT_THAT(statusAt(8).reason, HasSubstr("counted from when the limit was set"));
}

TEST_F(Breakpoints, OneThatNeverBoundIsExplainedAtTheEnd) {
    start({at(8)});
    fake.exit(0);
    settle();
    EXPECT_EQ(ending.value().exitCode, 0);
    EXPECT_EQ(statusAt(8).state, BindState::NeverBound);
    EXPECT_EQ(findings.size(), 1U);
}

TEST_F(Breakpoints, LaunchLimitStopsOnlyInThatLaunchAndIsThenSwitchedOff) {
    auto limited = at(8);
    limited.launch = 2;
    fake.load({8});
    start({limited});
    for (int launch = 1; launch <= 3; ++launch) {
        fake.launch();
        fake.haltOnGpu(Cause::Breakpoint, {8});
        EXPECT_EQ(settle().empty(), launch == 2) << launch;
        if (launch == 2)
            follow(control().proceed());
    }
    EXPECT_EQ(statusAt(8).hits, 1U);
    EXPECT_FALSE(own().enabled);
}

TEST_F(Breakpoints, DisplayGpuDisablesKernelBreakpointsOfALaunchingModuleUntilTheUserInsists) {
    setup.run.guard.listGpus = [] { return GpuList{{{.name = "GeForce", .mode = GpuMode::Preemption}}}; };
    fake.moduleFile = testProgram("nested_launch.cubin");
    fake.load({3});
    start({at(3), at(8)});
    fake.load({8});
    fake.haltOnGpu(Cause::Breakpoint, {8});
    EXPECT_THAT(settle(), ElementsAre("continue"));
    EXPECT_EQ(statusAt(8).state, BindState::Blocked);
    EXPECT_THAT(statusAt(8).reason, HasSubstr("drives a display"));
    EXPECT_THAT(findings, ElementsAre(FindingCode::CdpOnDisplayGpu));

    fake.haltOnHost(Cause::Breakpoint, {3});
    settle();
    session->parts().guard.debugAnyway();
    session->parts().table.reassess();
    follow(control().proceed());
    fake.haltOnGpu(Cause::Breakpoint, {8});
    settle();
    EXPECT_EQ(statusAt(8).state, BindState::Bound);
    EXPECT_EQ(stops.at(1).breakpoint, BreakpointId{8});
}

} // namespace warpglass::test
