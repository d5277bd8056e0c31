#include "debugger/Host.h"
#include "base/Text.h"
#include "client/Strings.h"
#include "engines/cudagdb/Toolkit.h"
#include "support/CliReport.h"
#include "support/StandIns.h"
#include "support/TemporaryFolders.h"

#include <csignal>

namespace warpglass::test {
namespace {

using client::SessionState;
using testing::ElementsAre;
using testing::HasSubstr;

void killAgentAndExpectEndOf(Driver& driver, const std::vector<qint64>& started) {
    kill(static_cast<pid_t>(driver.session().connection().processId()), SIGKILL);
    waitUntil("all to end", [&] { return driver.ending() && std::none_of(started.begin(), started.end(), isAlive); });
    EXPECT_THAT(driver.ending()->failure.value_or(""), HasSubstr("agent"));
}

} // namespace

TEST_F(Host, StepsOverIntoAndOutAndRunsToALine) {
    stopAt("loop");
    driver.step(StepKind::Into);
    EXPECT_EQ(driver.line(), tourLine("callee"));
    driver.step(StepKind::Out);
    EXPECT_THAT(driver.stop().description, HasSubstr("returned 3"));
    driver.step();
    EXPECT_EQ(driver.line(), tourLine("after"));
    EXPECT_FALSE(driver.stop().moved);
    driver.session().breakpoints().remove(first);
    driver.session().runTo(projectFile("tests/programs/host_tour.cpp"), tourLine("print"));
    driver.settle();
    EXPECT_EQ(driver.value("total"), "45");
    driver.proceed();
    EXPECT_EQ(driver.ending()->exitCode, 0);
    EXPECT_EQ(driver.output(), "total=45\n");
}

TEST_F(Host, ConditionsHitCountsAndDisabling) {
    const auto counted = driver.breakAt(inTour("loop"), [](Breakpoint& each) { each.firstHit = 4; });
    const auto conditional = driver.breakAt(inTour("loop") + " if round == 2");
    driver.launch(tour);
    EXPECT_EQ(driver.value("round"), "2");
    EXPECT_EQ(driver.stop().breakpoint, conditional);
    driver.proceed();
    EXPECT_EQ(driver.value("round"), "4");
    EXPECT_EQ(driver.status(counted).hits, 4U);
    EXPECT_EQ(driver.status(conditional).hits, 1U);

    auto disabled = *driver.session().breakpoints().find(counted);
    disabled.enabled = false;
    driver.session().breakpoints().update(disabled);
    driver.proceed();
    EXPECT_TRUE(driver.ending());
}

TEST_F(Host, BreakpointsSayWhatBecameOfThem) {
    const auto moved = driver.breakAt(inTour("comment"));
    const auto failed = driver.breakAt(inTour("print") + " if nosuch > 1");
    const auto lost = driver.breakAt("elsewhere.cu:3");
    driver.launch(tour);
    EXPECT_EQ(driver.status(moved).state, BindState::Moved);
    EXPECT_EQ(driver.status(moved).line, tourLine("after"));
    EXPECT_THAT(driver.status(failed).reason, HasSubstr("No symbol \"nosuch\""));
    EXPECT_EQ(driver.status(lost).state, BindState::Waiting);

    auto mended = *driver.session().breakpoints().find(failed);
    mended.condition = "total > 100";
    driver.session().breakpoints().update(mended);
    EXPECT_EQ(driver.status(failed).state, BindState::Bound);
    driver.session().breakpoints().remove(moved);
    driver.proceed();
    EXPECT_THAT(driver.status(lost).reason, HasSubstr("built from that file"));
}

TEST_F(Host, DeviceLinesNeverStopInTheHostCodeTheySlideTo) {
    if (!QFile::exists(qt(testProgram("stand_ins"))))
        GTEST_SKIP() << "needs nvcc";
    const auto place = [](const QString& mark) {
        return concat("stand_ins.cu:", markedLine("tests/programs/stand_ins.cu", mark));
    };
    const auto inDummy = driver.breakAt(place("dummy"));
    const auto inTemplate = driver.breakAt(place("template"));
    const auto onHost = driver.breakAt(place("comment"));
    driver.launch(testProgram("stand_ins"));
    EXPECT_EQ(driver.stop().breakpoint, onHost);
    EXPECT_EQ(driver.status(inDummy).state, BindState::Waiting);
    EXPECT_EQ(driver.status(inTemplate).state, BindState::Waiting);
    EXPECT_EQ(driver.status(inTemplate).hits, 0U);
    EXPECT_EQ(driver.hasFinding(FindingCode::DebuggingUnavailable), !hasGpu());
}

TEST_F(Host, KernelsHostWrappersAreNoPlaceToStop) {
    if (!QFile::exists(qt(testProgram("stand_ins"))))
        GTEST_SKIP() << "needs nvcc";
    const auto scoped = driver.breakAt("space::scoped");
    const auto byLine = driver.breakAt(
        concat("stand_ins.cu:", markedLine("tests/programs/stand_ins.cu", "hidden"), " if threadIdx.x == 1"));
    driver.breakAt("hidden");
    driver.launch(testProgram("stand_ins"));
    EXPECT_EQ(driver.line(), markedLine("tests/programs/stand_ins.cu", "overload"));
    EXPECT_EQ(driver.status(scoped).hits, 0U);
    EXPECT_NE(driver.status(byLine).state, BindState::Failed);
}

TEST_F(Host, ConditionsWaitForALibraryThatIsLoadedLate) {
    if (!QFile::exists(qt(testProgram("library_kernel"))))
        GTEST_SKIP() << "needs nvcc";
    const auto place = [](const QString& mark) {
        return concat("library_kernel.cu:", markedLine("tests/programs/library_kernel.cu", mark));
    };
    const auto inKernel = driver.breakAt(place("kernel") + " if me == 5");
    const auto onHost = driver.breakAt(place("host") + " if number == 3");
    driver.launch(tour, {"load", testProgram("library_kernel")});
    EXPECT_EQ(driver.value("number"), "3");
    EXPECT_EQ(driver.status(onHost).hits, 1U);
    driver.console("info breakpoints");
    EXPECT_EQ(driver.status(inKernel).state, BindState::Waiting);
    EXPECT_TRUE(driver.session().breakpoints().find(inKernel)->enabled);
    EXPECT_EQ(driver.session().breakpoints().find(inKernel)->condition, "me == 5");
}

TEST_F(Host, StructsFlattenTheirBasesAndUnions) {
    stopAt("loop");
    std::vector<std::string> members;
    for (const auto& member : driver.children({"pointer"}))
        members.push_back(member.expression + " " + member.value.text);
    EXPECT_THAT(members, ElementsAre("pointer->Base::id 1", "pointer->id 2", "pointer->whole 7", HasSubstr("->part"),
                                     "pointer->corners {0.5, 1.5, 2.5}", "pointer->next 0x0"));
    EXPECT_EQ(driver.watch("shape.next").children, 0U);
    EXPECT_EQ(driver.watch("squares").value.text, "{0, 1, 4, 9, 16, 25, 36, 49, …}");
    EXPECT_EQ(driver.children({"squares", 99900, 100}).at(99).value.text, "998001");
}

TEST_F(Host, ValuesAreEditedButWatchesChangeNothing) {
    stopAt("print");
    EXPECT_FALSE(driver.watch("total++").value.wasRead());
    EXPECT_FALSE(driver.watch("triple(2)").value.wasRead());
    EXPECT_FALSE(driver.lanes({{"total = 1"}}).at(0).values[0].wasRead());
    EXPECT_EQ(driver.value("alias"), "45");
    driver.assign("total", "nosuch");
    EXPECT_THAT(driver.takeRefusal(), HasSubstr("No symbol"));
    driver.assign("total", "total + 5");
    driver.proceed();
    EXPECT_EQ(driver.output(), "total=50\n");
}

TEST_F(Host, ReservedMemoryIsNotPassedOffAsZeros) {
    stopAt("loop");
    for (const auto* command : {"print reserved[3]", "p/x *reserved", "x/4fw reserved", R"(printf "%f", reserved[3])"})
        EXPECT_THAT(driver.console(command), HasSubstr("Cannot access memory")) << command;
    EXPECT_THAT(driver.value("reserved[3]"), HasSubstr("Cannot access memory"));
    EXPECT_FALSE(driver.children({"reserved"}).at(0).value.wasRead());
    driver.assign("reserved[3]", "1");
    EXPECT_THAT(driver.takeRefusal(), HasSubstr("cannot be changed"));
}

TEST_F(Host, LaunchLimitMakesCudaGdbNeitherHaltAtLaunchesNorAnnounceThem) {
    driver.breakAt("kernel.cu:3", [](Breakpoint& each) { each.launch = 2; });
    stopAt("loop");
    EXPECT_THAT(driver.console("show cuda break_on_launch"), HasSubstr("'none'"));
    EXPECT_THAT(driver.console("show cuda kernel_events"), HasSubstr("none"));
}

/// cuda-gdb 13.0 can miss a halt of the GPU while it announces launches, and an interrupt makes it look.
TEST_F(Host, SilenceAfterAnAnnouncedLaunchGetsAnInterruptThatTheUserDoesNotSee) {
    const auto folder = freshFolder();
    const ScopedVariable real("REAL_CUDA_GDB", qt(cudagdb::findCudaGdbs(cudaGdbUnderTest())->front().native()));
    const ScopedVariable traffic("WARPGLASS_RECORD_MI", folder + "/traffic");
    const auto announcing = executable(folder + "/cuda-gdb", R"sh(#!/bin/sh
"$REAL_CUDA_GDB" "$@" | sed -u '/^\*running/a ~"[Launch of CUDA Kernel 0 (k<<<(1,1,1),(1,1,1)>>>) on Device 0, level 0]"'
)sh");
    Driver announced;
    announced.session().launch({{}, {tour, {"spin"}}, "", announcing});
    waitUntil("an interrupt and a resume", [&] {
        const auto sent = readFile(folder + "/traffic");
        return sent.contains("-exec-interrupt") && sent.mid(sent.indexOf("-exec-interrupt")).contains("-exec-continue");
    });
    EXPECT_EQ(announced.session().state(), SessionState::Running);
}

TEST_F(Host, SignalsOfNormalWorkReachTheProgramWithoutAStop) {
    driver.launch(tour, {"signals"});
    ASSERT_TRUE(driver.ending());
    EXPECT_EQ(driver.output(), "caught\ncaught\ncaught\n");
}

TEST_F(Host, PausesInTheUsersFrameAndListsThreads) {
    startSpinning();
    driver.session().pause();
    driver.settle();
    EXPECT_EQ(driver.stop().reason, StopReason::Paused);
    EXPECT_EQ(driver.session().focus().frame.function, "spin");
    ASSERT_EQ(driver.snapshot({.stack = true}).hostThreads.size(), 2U);
    driver.focus({.hostThread = 2});
    EXPECT_EQ(driver.session().focus().hostThread, 2);
}

TEST_F(Host, BreakpointsAreTakenWhileRunningWithoutAStop) {
    startSpinning();
    int stops = 0;
    QObject::connect(&driver.session(), &client::DebugSession::stopped, [&] { ++stops; });
    const auto never = driver.breakAt(inTour("print"));
    waitUntil("it to bind", [&] { return driver.session().breakpoints().status(never) != nullptr; });
    driver.breakAt(inTour("spin"));
    driver.settle();
    EXPECT_EQ(driver.stop().reason, StopReason::Breakpoint);
    EXPECT_EQ(stops, 1);
}

TEST_F(Host, StepOverPassesABreakpointThatIsNotDue) {
    driver.breakAt(inTour("callee"), [](Breakpoint& each) { each.firstHit = 4; });
    stopAt("loop");
    driver.step();
    EXPECT_EQ(driver.line(), tourLine("after"));
}

TEST_F(Host, StepAfterAPauseGoesOnInTheFrameThatIsShown) {
    startSpinning();
    driver.session().pause();
    driver.settle();
    driver.step();
    EXPECT_EQ(driver.session().focus().frame.function, "spin");
    EXPECT_EQ(driver.session().focus().frame.level, 0);
}

TEST_F(Host, BreakpointSetDuringALongStepIsHit) {
    driver.breakAt(inTour("call"));
    driver.launch(tour, {"spin"});
    driver.session().step(StepKind::Over);
    waitUntil("the program to spin", [&] { return driver.output().ends_with('\n'); });
    const auto late = driver.breakAt(inTour("spin"));
    driver.settle();
    EXPECT_EQ(driver.stop().breakpoint, late);
}

TEST_F(Host, ByteArraysShowEveryByte) {
    stopAt("loop");
    EXPECT_EQ(driver.value("pixels"), "{200, 0, 3, 4, 0, 0, 0, 0, …}");
    EXPECT_EQ(driver.value("deltas"), "{0, -5, 34, 0}");
    EXPECT_EQ(driver.value("label"), "\"tour\"");
}

TEST_F(Host, CrashStopsOnTheUsersLineAndEndsWithItsSignal) {
    driver.launch(tour, {"crash"});
    EXPECT_EQ(driver.stop().reason, StopReason::Fault);
    EXPECT_EQ(driver.line(), tourLine("crash"));
    driver.proceed();
    EXPECT_EQ(driver.ending()->exitCode, 128 + SIGABRT);
}

TEST_F(Host, BreakpointInAMovedSourceBinds) {
    const auto gone = freshFolder();
    auto program = readFile(qt(tour));
    const auto copy = writeFile(gone + "/program", program.replace("/tests/programs", "/tests/vanished"));
    QFile::setPermissions(copy, QFile::ReadOwner | QFile::ExeOwner);
    driver.breakAt(concat(projectFile("tests/programs/host_tour.cpp"), ":", tourLine("print")));
    driver.launch(copy.toStdString());
    EXPECT_THAT(driver.stop().focus.frame.file, HasSubstr("/tests/vanished/host_tour.cpp"));
}

TEST_F(Host, LosingCudaGdbIsReportedAndARestartWorks) {
    stopAt("loop");
    const auto started = processes();
    kill(static_cast<pid_t>(started.at(0)), SIGKILL);
    waitUntil("the loss", [&] { return driver.ending().has_value(); });
    EXPECT_THAT(driver.ending()->failure.value_or(""), HasSubstr("cuda-gdb was ended by signal 9"));
    waitUntil("all to end", [&] { return std::none_of(started.begin(), started.end(), isAlive); });
    driver.launch(tour);
    EXPECT_EQ(driver.line(), tourLine("loop"));
}

TEST_F(Host, LosingTheAgentEndsAllThatItStarted) {
    startSpinning();
    const auto started = processes();
    ASSERT_EQ(started.size(), 2U);
    killAgentAndExpectEndOf(driver, started);
    stopAt("loop");
    EXPECT_EQ(driver.line(), tourLine("loop"));
    EXPECT_EQ(temporaryFolders().size(), 1) << "the killed agent's folder is cleared away";
}

TEST_F(Host, LosingTheAgentEndsWhatCudaGdbHasForked) {
    const auto forking = executable(freshFolder() + "/cuda-gdb", "#!/bin/sh\nsleep 400 &\nwait\n");
    driver.session().launch({{}, {tour}, "", forking});
    std::vector<qint64> started;
    waitUntil("the fork", [&] {
        if (driver.session().connection().processId() != 0)
            started = processes();
        return started.size() == 2;
    });
    killAgentAndExpectEndOf(driver, started);
}

TEST_F(Host, FrozenCudaGdbCanBeStopped) {
    stopAt("loop");
    const auto started = processes();
    kill(static_cast<pid_t>(started.at(0)), SIGSTOP);
    driver.session().step(StepKind::Over);
    driver.session().stop();
    driver.settle();
    EXPECT_EQ(driver.session().state(), SessionState::Idle);
    waitUntil("all to end", [&] { return std::none_of(started.begin(), started.end(), isAlive); });
}

TEST_F(Host, MissedBreakpointMentionsThatTheProgramFailed) {
    driver.breakAt("kernel.py:3");
    driver.launch(tour, {"exit", "3"});
    EXPECT_THAT(driver.findings(), ElementsAre(HasSubstr("ended with status 3")));
    driver.launch(tour, {"exit", "0"});
    EXPECT_THAT(driver.findings(), ElementsAre(testing::Not(HasSubstr("ended with status"))));
}

} // namespace warpglass::test
