#include "gpu/Scenario.h"
#include "support/Driver.h"
#include "support/Window.h"

#include <QComboBox>
#include <QPlainTextEdit>
#include <csignal>
#include <nlohmann/json.hpp>

namespace warpglass::test {

using client::SessionState;
using nlohmann::json;
using testing::HasSubstr;

TEST_F(LiveGpu, CliStopsInOneThreadOfTheFullGridAndReadsItsWarp) {
    const auto result = runCli({"run", "--json", "--break", "big_grid.cu:22 if blockIdx.x==100 && threadIdx.x==77",
                                "--watch", "i", "--watch", "v", "--scope", "warp", "--", builtSample("big_grid")});
    ASSERT_EQ(result.status, 0) << result.errors;
    const auto report = json::parse(result.output);
    EXPECT_EQ(report["stop"], json::parse(R"({"reason": "breakpoint", "file": "big_grid.cu", "line": 22,
                                             "kernel": "saxpy", "block": [100, 0, 0], "thread": [77, 0, 0]})"));
    ASSERT_EQ(report["values"]["i"].size(), 32U);
    for (int lane = 0; lane < 32; ++lane) {
        EXPECT_EQ(report["values"]["i"][lane]["value"], std::to_string(25664 + lane));
        EXPECT_EQ(std::stod(report["values"]["v"][lane]["value"].get<std::string>()), (664 + lane) / 2.0);
    }
    EXPECT_TRUE(report["findings"].empty());
}

TEST_F(LiveGpu, CliSkipsStopsAndLimitsLaunches) {
    const auto skipped = json::parse(runCli({"run", "--json", "--break", "big_grid.cu:22 if threadIdx.x==77", "--skip",
                                             "3", "--", builtSample("big_grid"), "3"})
                                         .output);
    EXPECT_TRUE(skipped["stop"].is_null());
    EXPECT_EQ(skipped["output"], "y[3]=6.5 cudaSuccess\n");
    const auto third = json::parse(runCli({"run", "--json", "--break", "diffuse", "--launch", "3", "--watch", "step",
                                           "--gpu", "0", "--", builtSample("heat_plate")})
                                       .output);
    EXPECT_EQ(third["values"]["step"][0]["value"], "3");
}

TEST_F(LiveGpu, CliNamesAHiddenOrMissingGpu) {
    const auto hidden = runCli({"run", "--json", "--env", "CUDA_VISIBLE_DEVICES=", "--", builtSample("big_grid"), "1"});
    EXPECT_EQ(json::parse(hidden.output)["findings"][0]["code"], "debugging-unavailable");
    EXPECT_THAT(hidden.errors, HasSubstr("No CUDA capable device"));
    EXPECT_EQ(hidden.status, 1);
    const auto missing = runCli({"run", "--gpu", "99", "--", builtSample("big_grid")});
    EXPECT_EQ(missing.status, 2);
    EXPECT_THAT(missing.errors, HasSubstr("There is no GPU 99. There is: 0 (NVIDIA"));
}

TEST_F(LiveGpu, SlowConditionShowsProgressAndCanBeCancelled) {
    Driver driver;
    driver.breakAt("big_grid.cu:22 if blockIdx.x==60000 && threadIdx.x==77");
    driver.session().launch({{}, {builtSample("big_grid_no_ptx")}});
    waitUntil("progress",
              [&] { return driver.session().progress().text.find("testing the condition") != std::string::npos; });
    driver.session().cancelWork();
    driver.settle();
    EXPECT_EQ(driver.stop().reason, StopReason::Paused);
    EXPECT_FALSE(driver.hasFinding(FindingCode::BarrierWait));
}

TEST_F(LiveGpu, SpinningKernelPausesOnItsSpinningThreadAndTakesBreakpointsWhileRunning) {
    Driver driver;
    driver.session().launch({{}, {builtSample("stuck_block")}});
    waitUntil("the launch", [&] { return driver.output() == "launched\n"; });
    const auto id = driver.breakAt("stuck_block.cu:12 if blockIdx.x == 2");
    waitUntil("the breakpoint", [&] {
        const auto* status = driver.session().breakpoints().status(id);
        return status != nullptr && status->state == BindState::Bound;
    });
    driver.session().pause();
    driver.settle();
    EXPECT_EQ(driver.gpu().block, (BlockIdx{2, 0, 0}));
    // The warp takes turns between this lane and those that wait for it, so the lane may be inactive at the pause.
    EXPECT_EQ(driver.gpu().thread, (ThreadIdx{5, 0, 0}));
    EXPECT_EQ(driver.session().focus().frame.line, markedLine("samples/stuck_block.cu", "spin"));
}

TEST_F(LiveGpu, StepThatCanNeverEndSaysSoAndCanBeStopped) {
    Driver driver;
    driver.breakAt("stuck_block.cu:9");
    driver.launch(builtSample("stuck_block"));
    driver.session().breakpoints().reset({});
    driver.focus({.thread = ThreadIdx{0, 0, 0}});
    driver.session().step(StepKind::Over);
    waitUntil("the step to be under way", [&] { return !driver.session().connection().isBusy(); });
    driver.session().pause();
    waitUntil("the explanation", [&] { return driver.session().progress().text.starts_with("cuda-gdb cannot pause"); });
    const auto processes = descendantsOf(driver.session().connection().processId());
    driver.session().stop();
    driver.settle();
    EXPECT_EQ(driver.session().state(), SessionState::Idle);
    waitUntil("all to end", [&] { return std::none_of(processes.begin(), processes.end(), isAlive); });
}

TEST_F(LiveGpu, SavedDumpOpensWithTheSameValues) {
    const auto path = (freshFolder() + "/a 'saved' dump.nvcudmp").toStdString();
    Driver driver;
    driver.breakAt("big_grid.cu:22 if blockIdx.x==1 && threadIdx.x==77");
    driver.launch(builtSample("big_grid"), {"2"});
    driver.session().saveDump(path);
    driver.settle();
    ASSERT_EQ(driver.takeRefusal(), "");
    EXPECT_EQ(driver.value("i"), "333");
    driver.openDump(path);
    driver.focus({.block = BlockIdx{1, 0, 0}, .thread = ThreadIdx{77, 0, 0}});
    EXPECT_EQ(driver.value("p.lo"), "165.5");
}

TEST_F(LiveGpu, WindowTakesInputShowsKernelPrintfAndFindsTheNan) {
    Window window;
    window.configure(builtSample("heat_plate"), "ask");
    window.press(Qt::CTRL | Qt::Key_E);
    waitUntil("the list of GPUs", [&] { return window.find<QComboBox>("gpu")->count() > 1; });
    window.choose("gpu", 1);
    window.screenshot("configuration");
    window.press(Qt::Key_Return);
    window.clickMargin(markedLine("samples/heat_plate.cu", "store"));
    window.press(Qt::ALT | Qt::Key_F9);
    window.fill("condition", "x == 5 && y == 9");
    window.enter("launch", "3");
    for (const char* column : {"cell", "s.centre", "capacity", "next"})
        window.enter("addColumn", column);

    const auto terminal = [&] { return window.find<QPlainTextEdit>("terminal")->toPlainText(); };
    window.press(Qt::Key_F5);
    waitUntil("the prompt", [&] { return terminal().contains("How many steps?"); });
    window.enter("terminalInput", "4");
    window.settle();
    EXPECT_EQ(window.laneCell(21, "next"), "NaN");
    EXPECT_EQ(window.laneCell(16, "State"), "exited");
    window.screenshot("nan");
    window.press(Qt::Key_F5);
    waitUntil("the last line", [&] { return terminal().contains("4 steps: cudaSuccess"); });
    EXPECT_THAT(terminal().toStdString(), HasSubstr("step 3\nstep 4\n"));
    window.screenshot("terminal");
}

TEST_F(LiveGpu, LosingCudaGdbAtAKernelStopLeavesNoProcessAndRestarts) {
    Driver driver;
    driver.breakAt("big_grid.cu:22");
    driver.launch(builtSample("big_grid"), {"2"});
    const auto processes = descendantsOf(driver.session().connection().processId());
    kill(static_cast<pid_t>(processes.at(0)), SIGKILL);
    waitUntil("the loss", [&] { return driver.session().state() == SessionState::Idle; });
    waitUntil("all to end", [&] { return std::none_of(processes.begin(), processes.end(), isAlive); });
    driver.launch(builtSample("big_grid"), {"2"});
    EXPECT_EQ(driver.line(), 22);
}

} // namespace warpglass::test
