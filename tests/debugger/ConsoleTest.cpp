#include "debugger/Host.h"

namespace warpglass::test {

using client::SessionState;
using testing::HasSubstr;

TEST_F(Host, ConsoleCommandsLeaveTheSessionRight) {
    stopAt("callee");
    driver.console("up");
    EXPECT_EQ(driver.line(), tourLine("loop"));
    driver.console("set variable total = 100");
    EXPECT_EQ(driver.value("total"), "100");
    EXPECT_THAT(driver.console("nonsense"), HasSubstr("Undefined command"));
    EXPECT_EQ(driver.console("shell cat; echo one"), "one\n");
    EXPECT_EQ(driver.console("!cat; echo two"), "two\n");
    EXPECT_THAT(driver.console("attach 1"), HasSubstr("crashes cuda-gdb"));

    const auto& breakpoints = driver.session().breakpoints().all();
    driver.console("disable 1");
    EXPECT_FALSE(breakpoints.at(0).enabled);
    driver.console("break " + inTour("print"));
    EXPECT_EQ(breakpoints.at(1).line, tourLine("print"));
    driver.console("delete 1");
    EXPECT_EQ(breakpoints.size(), 1U);
    driver.console("watch -location shape.whole");
    driver.console("continue");
    EXPECT_THAT(driver.stop().description, HasSubstr("watchpoint"));
    driver.console("kill");
    EXPECT_EQ(driver.session().state(), SessionState::Idle);
    driver.launch(tour);
    EXPECT_EQ(driver.line(), tourLine("print"));
}

TEST_F(Host, ConditionsAndPagesSurviveAChangeOfRadix) {
    stopAt("loop");
    driver.console("set output-radix 16");
    EXPECT_EQ(driver.children({"squares", 12, 2}).at(1).value.text, "0xa9");

    // cuda-gdb reports the first breakpoint, which passes its hits, so the agent tests this condition itself.
    auto passing = *driver.session().breakpoints().find(first);
    passing.firstHit = 100;
    driver.session().breakpoints().update(passing);
    driver.breakAt(inTour("loop") + " if round == 4");
    driver.proceed();
    EXPECT_EQ(driver.value("round"), "0x4");
}

TEST_F(Host, ConsoleSettingsDoNotSpoilThePanels) {
    stopAt("loop");
    const auto shown = [&] {
        std::vector<std::string> texts{driver.children({"squares", 12, 2}).at(1).value.text};
        for (const auto* expression : {"squares[12]", "squares", "pixels", "label", "pointer", "alias", "shape"})
            texts.push_back(driver.value(expression));
        for (const auto& member : driver.children({"pointer"}))
            texts.push_back(member.value.text);
        texts.push_back(concat(driver.snapshot({.stack = true}).stack.size()));
        return texts;
    };
    const auto before = shown();
    for (const auto* setting :
         {"print pretty on", "print array on", "print array-indexes on", "print elements 2", "print repeats 2",
          "print null-stop on", "print address off", "print max-depth 0", "max-value-size 16", "backtrace limit 1",
          "mem inaccessible-by-default on", "may-call-functions on", "input-radix 16", "language fortran"}) {
        driver.console(concat("set ", setting));
        EXPECT_EQ(shown(), before) << setting;
    }
    EXPECT_FALSE(driver.watch("triple(2)").value.wasRead());
    driver.console("next");
    driver.console("set language c");
    EXPECT_EQ(driver.value("squares[12]"), "144");
    EXPECT_EQ(driver.console("output squares[12]"), "324") << "the console keeps its own radix";
    EXPECT_THAT(driver.console("show max-value-size"), HasSubstr(" 16 bytes"));
}

TEST_F(Host, StepTypedInTheConsoleGoesOnAfterALogPoint) {
    driver.breakAt(inTour("loop"));
    driver.breakAt(inTour("callee"), [](Breakpoint& breakpoint) { breakpoint.logMessage = "inside"; });
    driver.launch(tour);
    const auto caller = driver.session().focus().frame.function;
    driver.console("next");
    EXPECT_EQ(driver.stop().reason, StopReason::Step);
    EXPECT_EQ(driver.session().focus().frame.function, caller);
}

TEST_F(Host, ConsoleCommandThatALogPointCutsShortPausesAndSaysSo) {
    driver.breakAt(inTour("loop"));
    driver.breakAt(inTour("callee"), [](Breakpoint& breakpoint) { breakpoint.logMessage = "inside"; });
    driver.launch(tour);
    driver.console("next 5");
    EXPECT_EQ(driver.stop().reason, StopReason::Paused);
    EXPECT_THAT(driver.stop().description, HasSubstr("before the console command had ended"));
}

TEST_F(Host, BreakpointFromAConfigurationsCommandEndsWithItsRun) {
    protocol::LaunchRequest request{{}, {tour}, "", cudaGdbUnderTest()};
    request.commands = {"break main"};
    driver.launch(request);
    EXPECT_EQ(driver.session().focus().frame.function, "main");
    driver.proceed();
    EXPECT_THAT(driver.session().breakpoints().all(), testing::IsEmpty());
}

TEST_F(Host, RunStartedFromTheConsoleCanBePaused) {
    driver.breakAt(inTour("call"));
    driver.launch(tour, {"spin"});
    driver.session().console("next 2");
    waitUntil("the program to spin",
              [&] { return driver.output().ends_with('\n') && driver.session().state() == SessionState::Running; });
    driver.session().pause();
    driver.settle();
    EXPECT_EQ(driver.stop().reason, StopReason::Paused);
}

TEST_F(Host, MemoryIsFoundInAnyOutputRadix) {
    stopAt("loop");
    const auto before = driver.memory({.expression = "squares + 12", .size = 8});
    ASSERT_EQ(before.bytes, std::string("\x90\0\0\0\xa9\0\0\0", 8));
    for (const auto* radix : {"8", "16"}) {
        driver.console(concat("set output-radix ", radix));
        const auto after = driver.memory({.expression = "squares + 12", .size = 8});
        EXPECT_EQ(after.bytes, before.bytes) << radix;
        EXPECT_EQ(driver.memory({.expression = "squares", .size = 8}).place.value().extents.at(0), 100000U) << radix;
    }
}

TEST_F(Host, BreakpointThatARunPassesOverStaysEnabledAfterAConsoleEdit) {
    const auto passed = driver.breakAt(inTour("callee"));
    const auto heeded = driver.breakAt(inTour("after"));
    driver.session().launch({{}, {tour}, "", cudaGdbUnderTest()}, std::vector{heeded});
    driver.settle();
    EXPECT_EQ(driver.line(), tourLine("after"));
    driver.console("break " + inTour("print"));
    EXPECT_EQ(driver.session().breakpoints().all().size(), 3U);
    EXPECT_TRUE(driver.session().breakpoints().find(passed)->enabled);
}

} // namespace warpglass::test
