#include "gpu/Scenario.h"
#include "support/Driver.h"

#include <set>

namespace warpglass::test {

using testing::HasSubstr;
using testing::UnorderedElementsAre;

INSTANTIATE_TEST_SUITE_P(Gpu, Scenario, testing::Values(Backend::Live, Backend::Replay),
                         [](const auto& each) { return each.param == Backend::Live ? "Live" : "Replay"; });

TEST_P(Scenario, ConditionSetBeforeTheModuleLoadsStopsInItsThread) {
    Driver driver;
    driver.allowProbes(false);
    const auto id = driver.breakAt("big_grid.cu:22 if blockIdx.x==100 && threadIdx.x==77");
    std::set<BindState> states;
    QObject::connect(&driver.session().breakpoints(), &client::BreakpointList::changed, &driver.session(), [&] {
        if (const auto* status = driver.session().breakpoints().status(id))
            states.insert(status->state);
    });
    driver.launch(program("big_grid"), {"200"});

    EXPECT_EQ(driver.gpu().block, (BlockIdx{100, 0, 0}));
    EXPECT_EQ(driver.gpu().thread, (ThreadIdx{77, 0, 0}));
    EXPECT_EQ(driver.gpu().kernel.name, "saxpy");
    EXPECT_EQ(driver.stop().breakpoint, id);
    EXPECT_EQ(driver.value("v"), "338.5");
    // On the way it sat on the host stub's line 28 and at an unrelocated address. Neither may have shown.
    EXPECT_THAT(states, UnorderedElementsAre(BindState::Waiting, BindState::Bound));
    EXPECT_TRUE(driver.session().findings().empty());
}

TEST_F(LiveGpu, EveryMatchingWarpStopsExactlyOnce) {
    Driver driver;
    const auto id = driver.breakAt("big_grid.cu:22 if threadIdx.x==77 && blockIdx.x<3");
    driver.launch(program("big_grid"), {"8"});
    EXPECT_THAT(driver.valuesAtEveryStop("i"), UnorderedElementsAre("77", "333", "589"));
    EXPECT_EQ(driver.status(id).hits, 3U);
    EXPECT_EQ(driver.ending()->exitCode, 0);
}

TEST_P(Scenario, ConditionOnDataFindsEveryWaitingWarp) {
    Driver driver;
    driver.allowProbes(false);
    driver.breakAt("big_grid.cu:22 if i % 200 == 5");
    driver.launch(program("big_grid"), {"2"});
    EXPECT_THAT(driver.valuesAtEveryStop("i"), UnorderedElementsAre("5", "205", "405"));
}

TEST_F(LiveGpu, RangesAndNsightMacrosLimitABreakpoint) {
    Driver driver;
    driver.breakAt(at("heat_plate", "store") + " if @threadIdx(5,1,0)", [](Breakpoint& breakpoint) {
        breakpoint.threads.block = {Range{1, 1}, Range{1, 2}, Range{}};
    });
    driver.launch(program("heat_plate"), {"1"});
    EXPECT_THAT(driver.valuesAtEveryStop("y * 100 + x"), UnorderedElementsAre("921", "1721"));
}

TEST_F(LiveGpu, ContinueAllPassesTheWaitingWarps) {
    Driver driver;
    const auto id = driver.breakAt("big_grid.cu:22", [](Breakpoint& breakpoint) { breakpoint.firstHit = 3; });
    driver.launch(program("big_grid"), {"2"});
    EXPECT_EQ(driver.status(id).hits, 3U);
    EXPECT_THAT(driver.stop().description, HasSubstr("already waiting"));
    driver.session().continueAll();
    driver.settle();
    ASSERT_TRUE(driver.ending());
    EXPECT_EQ(driver.ending()->exitCode, 0);
}

TEST_F(LiveGpu, KernelNameBreakpointStopsOnlyInThatKernel) {
    Driver driver;
    const auto id = driver.breakAt("diffuse");
    driver.launch(program("heat_plate"), {"1"});
    EXPECT_EQ(driver.gpu().kernel.name, "diffuse");
    EXPECT_EQ(driver.gpu().kernel.blockDim, (Extent{16, 8, 1}));
    EXPECT_EQ(driver.status(id).line, driver.line());
}

TEST_P(Scenario, EveryLaunchStopsOnceInEachKernel) {
    Driver driver;
    driver.session().breakpoints().add({.kind = BreakpointKind::EveryLaunch});
    driver.launch(program("heat_plate"), {"2"});
    std::vector<std::string> kernels;
    for (; !driver.ending() && kernels.size() < 10; driver.proceed())
        kernels.push_back(driver.gpu().kernel.name);
    EXPECT_THAT(kernels, testing::ElementsAre("ignite", "diffuse", "diffuse"));
}

TEST_F(LiveGpu, LaunchLimitStopsOnlyInThatLaunch) {
    Driver driver;
    driver.breakAt(at("heat_plate", "store") + " if x==5 && y==9",
                   [](Breakpoint& breakpoint) { breakpoint.launch = 3; });
    driver.launch(program("heat_plate"), {"5"});
    EXPECT_EQ(driver.value("capacity"), "0");
    EXPECT_THAT(driver.valuesAtEveryStop("step"), testing::ElementsAre("3"));
}

TEST_F(LiveGpu, LaunchLimitWorksOnAKernelsName) {
    Driver driver;
    driver.breakAt("diffuse if @blockIdx(1,1,0) && @threadIdx(0,0,0)",
                   [](Breakpoint& breakpoint) { breakpoint.launch = 2; });
    driver.launch(program("heat_plate"), {"4"});
    EXPECT_THAT(driver.valuesAtEveryStop("step"), testing::ElementsAre("2"));
}

TEST(Replay, TroubleAtAHaltLeavesTheProgramPaused) {
    qputenv("WARPGLASS_REPLAY", projectFile("tests/recordings/FaultNamesItsLaneAndItsCause.mi.xz").c_str());
    const auto replayer = testProgram("replay-gdb");
    const auto refusing = writeFile(freshFolder() + "/cuda-gdb",
                                    "#!/bin/sh\nsed -u s/-cuda-info-warps/-refused/ | \"$WARPGLASS_REPLAYER\"\n");
    qputenv("WARPGLASS_REPLAYER", replayer.c_str());
    QFile::setPermissions(refusing, QFile::ReadOwner | QFile::ExeOwner);
    Driver driver;
    driver.launch({{}, {replayer}, "", refusing.toStdString()});
    EXPECT_THAT(driver.stop().description, HasSubstr("Paused, because of this: cuda-gdb does not list the warp"));
    EXPECT_EQ(driver.line(), markedLine("samples/cut_pointer.cu", "fault"));
}

TEST_P(Scenario, TemplateUnknownToTheHostTakesItsCondition) {
    Driver driver;
    driver.breakAt("maths::scale if threadIdx.x == 35", [](Breakpoint& breakpoint) { breakpoint.launch = 2; });
    driver.launch(program("template_kernel"));
    EXPECT_EQ(driver.gpu().kernel.name, "maths::scale<float, 2>");
    EXPECT_EQ(driver.lanes({{"threadIdx.x"}}).size(), 8U);
    EXPECT_THAT(driver.valuesAtEveryStop("threadIdx.x * 10 + round"), testing::ElementsAre("352"));
}

TEST_P(Scenario, ApiErrorStopsOnTheUsersLine) {
    Driver driver;
    driver.session().breakpoints().add({.kind = BreakpointKind::ApiError});
    const auto never = driver.breakAt(at("silent_launch", "unused"));
    driver.launch(program("silent_launch"));
    EXPECT_EQ(driver.stop().reason, StopReason::ApiError);
    EXPECT_THAT(driver.stop().description, HasSubstr("cudaLaunchKernel"));
    EXPECT_EQ(driver.line(), lineOf("silent_launch", "bad_launch"));
    EXPECT_EQ(driver.status(never).state, BindState::Waiting);

    driver.proceed();
    EXPECT_EQ(driver.status(never).state, BindState::NeverBound);
    EXPECT_TRUE(driver.hasFinding(FindingCode::KernelNeverLaunched));
}

TEST_F(LiveGpu, BreakpointOnACommentIsReportedAsMoved) {
    Driver driver;
    const auto id = driver.breakAt(at("twin_branches", "gone"));
    driver.launch(program("twin_branches"));
    EXPECT_EQ(driver.line(), 15);
    EXPECT_EQ(driver.status(id).state, BindState::Moved);
    ASSERT_EQ(driver.session().findings().size(), 1U);
    EXPECT_EQ(driver.session().findings()[0].line, 14);
    EXPECT_EQ(driver.session().findings()[0].boundLine, 15);
}

TEST_P(Scenario, BadDeviceConditionFailsWithItsReason) {
    Driver driver;
    const auto bad = driver.breakAt("big_grid.cu:22 if nosuch == 3");
    driver.breakAt("big_grid.cu:27 if threadIdx.x == 0");
    driver.launch(program("big_grid"), {"1"});
    EXPECT_EQ(driver.line(), 27);
    EXPECT_EQ(driver.status(bad).state, BindState::Failed);
    EXPECT_THAT(driver.status(bad).reason, HasSubstr("nosuch"));
}

TEST_F(LiveGpu, BreakpointAddedAtAStopBindsInADeviceFunction) {
    Driver driver;
    const auto first = driver.breakAt("big_grid.cu:20");
    driver.launch(program("big_grid"), {"1"});
    driver.session().breakpoints().remove(first);
    const auto second = driver.breakAt(at("big_grid", "callee") + " if threadIdx.x == 9");
    EXPECT_EQ(driver.status(second).state, BindState::Bound);
    EXPECT_TRUE(driver.hasFinding(FindingCode::SlowBreakpoint));
    driver.proceed();
    EXPECT_EQ(driver.session().focus().frame.function, "blend");
    EXPECT_EQ(driver.gpu().kernel.name, "saxpy");
    EXPECT_EQ(driver.value("product"), "9");
}

} // namespace warpglass::test
