// Programs that Warpglass has not started: attaching, and cuda-gdbserver.

#include "base/Text.h"
#include "client/Strings.h"
#include "platform/Tracing.h"
#include "protocol/TargetMessages.h"
#include "support/Bystander.h"
#include "support/CliReport.h"
#include "support/Tour.h"

#include <csignal>

namespace warpglass::test {
namespace {

using testing::HasSubstr;

class Attaching : public testing::Test {
protected:
    void SetUp() override {
        if (const auto rights = platform::traceRights(); rights.yamaScope > 0 && !rights.privileged)
            GTEST_SKIP() << "needs the right to attach";
    }

    Bystander spinner{"/usr/bin/stdbuf", {"-oL", qt(testProgram("host_tour")), "spin"}, "pid"};
};

} // namespace

TEST_F(Attaching, CliReportsAndLeavesTheProcessRunning) {
    const auto report = reportOf({"attach", concat(spinner.id()), "--watch", "spinning"});
    EXPECT_EQ(report["stop"]["reason"], "paused");
    EXPECT_EQ(report["stop"]["file"], "host_tour.cpp");
    EXPECT_EQ(report["values"]["spinning"][0]["value"], "true");
    EXPECT_TRUE(spinner.runsFree());
    reportOf({"attach", "4194999"}, 2);
    reportOf({"attach", "0"}, 2);
}

TEST_F(Attaching, DetachesWhileRunningAndLeavesNoBreakpointBehind) {
    for (int round = 0; round < 8; ++round) {
        Driver driver;
        const auto id = driver.breakAt(concat("host_tour.cpp:", tourLine("spin")));
        driver.attach(spinner.id());
        driver.proceed();
        EXPECT_EQ(driver.stop().breakpoint, id);
        // Every halt is passed now, so the interrupt races with them.
        auto passing = *driver.session().breakpoints().find(id);
        passing.firstHit = 1000000;
        driver.session().breakpoints().update(passing);
        driver.session().proceed();
        if (round % 2 == 0)
            waitUntil("some hits", [&] { return driver.session().breakpoints().status(id)->hits > 5; });
        driver.session().stop();
        driver.settle();
        EXPECT_TRUE(driver.ending()->detached) << driver.ending()->failure.value_or("");
        ASSERT_TRUE(spinner.runsFree());
    }
    Driver driver;
    driver.attach(spinner.id());
    driver.assign("spinning", "false");
    driver.proceed();
    EXPECT_EQ(driver.ending()->exitCode, 0);
}

TEST_F(Attaching, StopWhileAttachingLeavesTheProcessRunning) {
    Driver driver;
    driver.session().launch({.cudaGdb = cudaGdbUnderTest(), .processId = spinner.id()});
    waitUntil("cuda-gdb to take hold", [&] { return !spinner.runsFree(); });
    driver.session().stop();
    driver.settle();
    EXPECT_TRUE(spinner.runsFree());
}

TEST_F(Attaching, SecondDebuggerIsToldOfTheFirstAndAKilledAgentLetsGo) {
    Driver driver;
    driver.breakAt("usleep");
    driver.attach(spinner.id());
    EXPECT_THAT(reportOf({"attach", concat(spinner.id())}, 1)["findings"].at(0)["message"],
                HasSubstr("debugging it already"));
    kill(static_cast<pid_t>(driver.session().connection().processId()), SIGKILL);
    waitUntil("the process to run free", [&] { return spinner.runsFree() || spinner.hasEnded(); });
    EXPECT_EQ(reportOf({"attach", concat(spinner.id())})["stop"]["file"], "host_tour.cpp");
}

TEST(GdbServer, StopsInHostCodeAndRefusesToPassOffReservedMemory) {
    const GdbServer server({qt(testProgram("host_tour"))});
    const auto place = concat("host_tour.cpp:", tourLine("loop"), " if round == 3");
    const auto report = reportOf({"run", "--gdbserver", server.address(), "--sysroot", "/", "--break", place, "--watch",
                                  "total", "--watch", "reserved[0]", "--", testProgram("host_tour")});
    EXPECT_EQ(report["values"]["total"][0]["value"], "9");
    EXPECT_TRUE(report["values"]["reserved[0]"][0].contains("error"));
    waitUntil("the server to end", [&] { return server.hasEnded(); });

    const auto refused = runCli({"run", "--gdbserver", server.address(), "--", testProgram("host_tour")});
    EXPECT_EQ(refused.status, 1);
    EXPECT_THAT(refused.errors, HasSubstr("could not connect to cuda-gdbserver"));
}

} // namespace warpglass::test
