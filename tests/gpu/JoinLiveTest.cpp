#include "base/Text.h"
#include "client/session/CrashCatcher.h"
#include "gpu/Scenario.h"
#include "protocol/TargetMessages.h"
#include "support/Bystander.h"
#include "support/CliReport.h"

namespace warpglass::test {

TEST_F(LiveGpu, GdbServerStopsInAKernel) {
    const GdbServer server({qt(builtSample("big_grid")), "2"});
    const auto report =
        reportOf({"run", "--gdbserver", server.address(), "--sysroot", "/", "--break",
                  "big_grid.cu:22 if blockIdx.x==1 && threadIdx.x==77", "--watch", "v", "--", builtSample("big_grid")});
    EXPECT_EQ(report["stop"]["kernel"], "saxpy");
    EXPECT_EQ(report["values"]["v"][0]["value"], "166.5");
    EXPECT_EQ(codesIn(report), Words{"slow-breakpoint"});
    waitUntil("the server to end", [&] { return server.hasEnded(); });
}

TEST_F(LiveGpu, SpinningKernelSurvivesTwentyAttaches) {
    const Bystander program(builtSample("stuck_block"), {}, "launched");
    Driver driver;
    bool marked = false;
    driver.session().connection().send(protocol::ListProcesses{}, nullptr, [&](const auto& list) {
        marked = std::ranges::find(list->processes, program.id(), &RunningProcess::id)->usesGpu;
    });
    driver.session().launch({.cudaGdb = cudaGdbUnderTest(), .processId = program.id()});
    waitUntil("cuda-gdb to take hold", [&] { return !program.runsFree(); });
    driver.session().stop();
    driver.settle();
    for (int round = 1; round <= 20; ++round) {
        driver.attach(program.id());
        driver.focus({.block = BlockIdx{2, 0, 0}, .thread = ThreadIdx{5, 0, 0}});
        const auto kernelFrame = driver.snapshot({.stack = true}).stack.back();
        EXPECT_EQ(kernelFrame.line, markedLine("samples/stuck_block.cu", "spin"));
        driver.focus({.frame = kernelFrame.level});
        if (round == 20)
            driver.assign("*flag", "1");
        else if (round % 2 == 0)
            driver.session().proceed();
        driver.session().stop();
        driver.settle();
        ASSERT_TRUE(driver.ending()->detached) << round << driver.ending()->failure.value_or("");
    }
    EXPECT_TRUE(marked);
    waitUntil("the kernel to finish", [&] { return program.hasEnded(); });
    EXPECT_EQ(program.output().toStdString(), "launched\ncudaSuccess\n");
}

TEST_F(LiveGpu, CrashCatcherGetsTheDriversDump) {
    client::CrashCatcher catcher;
    std::optional<client::CrashCatcher::Catch> caught;
    QObject::connect(&catcher, &client::CrashCatcher::finished, [&](const auto& result) { caught = result; });
    catcher.start({builtSample("cut_pointer")});
    waitUntil("the crash", [&] { return caught.has_value(); });
    EXPECT_EQ(reportOf({"core", caught->dump.toStdString()})["stop"]["line"],
              markedLine("samples/cut_pointer.cu", "fault"));
    QFile::remove(caught->dump);
}

} // namespace warpglass::test
