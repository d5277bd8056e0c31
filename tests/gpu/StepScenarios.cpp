#include "gpu/Scenario.h"
#include "support/Driver.h"

namespace warpglass::test {

using testing::HasSubstr;

TEST_P(Scenario, StepMovesTheWarpButTheBlockAcrossABarrier) {
    Driver driver;
    driver.breakAt("big_grid.cu:18 if blockIdx.x==1 && threadIdx.x==77");
    driver.launch(program("big_grid"), {"2"});
    driver.step();
    EXPECT_EQ(driver.line(), 19);
    EXPECT_EQ(driver.stop().moved, StepScope::Warp);
    driver.step();
    EXPECT_EQ(driver.line(), 20);
    EXPECT_EQ(driver.stop().moved, StepScope::Block);
    EXPECT_THAT(driver.stop().description, HasSubstr("block"));
    driver.step();
    EXPECT_EQ(driver.stop().moved, StepScope::Warp);
    EXPECT_EQ(driver.gpu().id(), (GpuThread{driver.gpu().kernel.id, {1, 0, 0}, {77, 0, 0}}));
}

TEST_P(Scenario, StepIntoAndOutOfADeviceFunction) {
    Driver driver;
    driver.breakAt("big_grid.cu:22 if blockIdx.x==1 && threadIdx.x==77");
    driver.launch(program("big_grid"), {"2"});
    driver.step(StepKind::Out);
    EXPECT_THAT(driver.takeRefusal(), HasSubstr("no caller"));
    driver.step(StepKind::Into);
    EXPECT_EQ(driver.snapshot({.stack = true}).stack.size(), 2U);
    EXPECT_EQ(driver.value("x"), "166.5");

    EXPECT_EQ(driver.stop().moved, StepScope::Gpu);
    driver.focus({.frame = 1});
    const auto inCaller = driver.lanes({{"i"}, LaneScope::Block});
    EXPECT_EQ(inCaller.at(64).values[0].text, "320");
    EXPECT_EQ(inCaller.at(0).values[0].text, "256");
    EXPECT_EQ(driver.value("i"), "333");

    driver.focus({.frame = 0});
    driver.step(StepKind::Out);
    EXPECT_EQ(driver.line(), 22);
    EXPECT_THAT(driver.stop().description, HasSubstr("returned 334"));
}

TEST_P(Scenario, LanesInAnotherFunctionDoNotLendTheirVariables) {
    Driver driver;
    driver.breakAt("big_grid.cu:21 if threadIdx.x==77");
    driver.breakAt("big_grid.cu:10 if threadIdx.x==77");
    driver.launch(program("big_grid"), {"1"});
    driver.step();
    driver.step();
    // The other warps are still in saxpy, where x is a pointer.
    const auto rows = driver.lanes({{"x"}, LaneScope::Block});
    EXPECT_EQ(rows.at(64).values[0].text, "32");
    EXPECT_THAT(rows.at(0).values[0].text, HasSubstr("not in blend"));
}

TEST_F(LiveGpu, RunToCursorFollowsTheFocusedThread) {
    Driver driver;
    driver.breakAt("big_grid.cu:18 if blockIdx.x==1 && threadIdx.x==77");
    driver.launch(program("big_grid"), {"2"});
    driver.session().runTo("big_grid.cu", lineOf("big_grid", "odd"));
    driver.settle();
    EXPECT_EQ(driver.line(), lineOf("big_grid", "odd"));
    EXPECT_EQ(driver.value("i"), "333");
    driver.proceed();
    EXPECT_TRUE(driver.ending());
}

TEST_P(Scenario, EditedValuesReachOnlyTheirLane) {
    Driver driver;
    driver.breakAt("big_grid.cu:22 if threadIdx.x==3");
    driver.launch(program("big_grid"), {"1"});
    driver.assign("v", "40");
    driver.assign("p.hi", "1000");
    EXPECT_EQ(driver.takeRefusal(), "");
    const auto rows = driver.lanes({{"v"}});
    EXPECT_EQ(rows.at(3).values[0].text, "40");
    EXPECT_EQ(rows.at(4).values[0].text, "2");

    driver.session().runTo("big_grid.cu", 42);
    driver.settle();
    EXPECT_EQ(driver.value("hy._M_impl._M_start[3]"), "1081");
}

TEST_P(Scenario, DeviceMemoryIsNeverPassedOffAsZeros) {
    Driver driver;
    driver.breakAt("big_grid.cu:22 if threadIdx.x==0");
    driver.breakAt("big_grid.cu:42");
    driver.launch(program("big_grid"), {"1"});
    EXPECT_EQ(driver.value("x[7]"), "7");
    EXPECT_FALSE(driver.watch("x[100000000]").value.wasRead());

    driver.proceed();
    ASSERT_FALSE(driver.session().focus().gpu);
    EXPECT_EQ(driver.value("y[3]"), "6.5");
    EXPECT_EQ(driver.value("x,4"), "{0, 1, 2, 3}");
    EXPECT_EQ(driver.children({"x,4", 2, 2}).at(1).value.text, "3");
    // Arithmetic needs the process's mappings, which a recording lacks.
    if (isLive()) {
        EXPECT_EQ(driver.value("y[3] + 1"), "7.5");
    }
    EXPECT_FALSE(driver.watch("y[100000000] + 1").value.wasRead());
    driver.assign("y[4]", "12");
    EXPECT_EQ(driver.value("y[4]"), "12");
}

TEST_P(Scenario, FocusMovesBetweenTheGpuAndHostThreads) {
    Driver driver;
    driver.breakAt("big_grid.cu:22 if blockIdx.x==1 && threadIdx.x==77");
    driver.launch(program("big_grid"), {"2"});
    EXPECT_GE(driver.snapshot({.stack = true}).hostThreads.size(), 2U);
    EXPECT_EQ(driver.value("i"), "333");

    driver.focus({.hostThread = 1});
    EXPECT_EQ(driver.session().focus().frame.function, "main");
    EXPECT_EQ(driver.value("blocks"), "2");
    driver.focus({});
    EXPECT_EQ(driver.value("i"), "333");

    driver.console("cuda block 1,0,0 thread 5,0,0");
    EXPECT_EQ(driver.gpu().thread, (ThreadIdx{5, 0, 0}));
    driver.console("next");
    EXPECT_EQ(driver.line(), 23);
    EXPECT_EQ(driver.value("i"), "261");
}

TEST_P(Scenario, ReferencesToLocalStructsReadInEveryLane) {
    Driver driver;
    driver.breakAt(at("heat_plate", "loop") + " if @blockIdx(0,2,0) && @threadIdx(3,2,0)");
    driver.launch(program("heat_plate"), {"1"});
    EXPECT_THAT(driver.value("s"), HasSubstr("centre = 23"));
    EXPECT_EQ(driver.children({"s"}).at(1).value.text, "{22, 24, 23, 23}");
    EXPECT_THAT(driver.lanes({{"s"}}).at(4).values[0].text, HasSubstr("centre = 24"));
}

TEST_F(LiveGpu, FailedAssertStopsInItsThread) {
    Driver driver;
    driver.launch(program("template_kernel"), {"strict"});
    EXPECT_EQ(driver.line(), lineOf("template_kernel", "assert"));
    EXPECT_EQ(driver.gpu().thread, (ThreadIdx{13, 0, 0}));
    EXPECT_TRUE(driver.hasFinding(FindingCode::DeviceAssert));
}

} // namespace warpglass::test
