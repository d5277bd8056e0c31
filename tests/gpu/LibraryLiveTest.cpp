// What the injected library does for a session, on a GPU.
#include "agent/LibraryImage.h"
#include "base/Text.h"
#include "gpu/Scenario.h"
#include "support/CliReport.h"
#include "support/InjectedRun.h"
#include "support/Python.h"

namespace warpglass::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

int lineInProgram(const std::string& file, const char* mark) {
    return markedLine(qt("tests/programs/" + file), mark);
}

std::string placeIn(const std::string& file, const char* mark) {
    return concat(file, ":", lineInProgram(file, mark));
}

json runReport(Words options, const Words& command) {
    options.insert(options.begin(), "run");
    options.emplace_back("--");
    options.insert(options.end(), command.begin(), command.end());
    return reportOf(options);
}

/// The line of the first call in that file.
int lineIn(const json& callers, const std::string& file) {
    for (const auto& each : callers) {
        if (each["file"] == file)
            return each["line"];
    }
    return 0;
}

} // namespace

TEST_F(LiveGpu, EachWayInSwapsAModuleAndKeepsTheLedger) {
    for (const auto way : {InjectedRun::Way::Preloading, InjectedRun::Way::Callbacks}) {
        for (const auto* caller : {"linked", "proc"}) {
            SCOPED_TRACE(concat(way == InjectedRun::Way::Preloading ? "preloaded, " : "by CUPTI, ", caller));
            InjectedRun program(agent::libraryImage(), way);
            program.env["ASK_FOR_MARKER"] = "1";
            program.replaceModulesWith(readFile(qt(testProgram("replacement.fatbin"))).toStdString());
            ASSERT_EQ(program.run({testProgram("driver_user"), caller, testProgram("stamp.fatbin"), "3"}), 0);
            EXPECT_EQ(program.output, "replaced\n");
            EXPECT_EQ(program.all<inject::Freed>().size(), 1U);
            const auto launches = program.all<inject::Launched>();
            ASSERT_EQ(launches.size(), 3U);
            EXPECT_EQ(launches[2].arguments.at(16), 3);
            EXPECT_EQ(program.stacks.placesOf(launches[2].callers).at(0).line,
                      lineInProgram("driver_user.cpp", "launch"));
        }
    }
}

TEST_F(LiveGpu, LaunchLimitHoldsOnAnyStreamOrThreadAndInGraphs) {
    for (const auto* how : {"streams", "alike", "threads", "graph", "twins"}) {
        Driver driver;
        driver.breakAt(placeIn("numbered_launches.cu", "tick"), [](Breakpoint& breakpoint) { breakpoint.launch = 7; });
        driver.launch(testProgram("numbered_launches"), {how, "20"});
        EXPECT_THAT(driver.valuesAtEveryStop("number"), ElementsAre("7")) << how;
        EXPECT_THAT(driver.findings(), ElementsAre()) << how;
    }
}

TEST_F(LiveGpu, LaunchLimitHoldsInTheFirstLaunchOfAKernelWithNoParameters) {
    const auto place = placeIn("no_parameters.cu", "store") + " if square == 49";
    const auto report = runReport({"--break", place, "--launch", "1"}, {testProgram("no_parameters")});
    EXPECT_EQ(report["stop"]["thread"], json({7, 0, 0}));
}

TEST_F(LiveGpu, LaunchThatNeverComesIsSaidToBeMissing) {
    const auto report = runReport({"--break", placeIn("numbered_launches.cu", "tick"), "--launch", "21"},
                                  {testProgram("numbered_launches"), "streams", "20"});
    ASSERT_THAT(codesIn(report), ElementsAre("line-not-reached"));
    EXPECT_THAT(report["findings"][0]["message"], HasSubstr("more than 20 times"));
}

TEST_F(LiveGpu, CallStackGoesOnIntoTheLaunch) {
    Window window;
    window.main().profile().edit(
        [](client::Settings& settings) { settings.configuration() = {.launch = {testProgram("freed_temporary")}}; });
    window.pressAndSettle(Qt::Key_F5);
    window.screenshot("launched-from");
    const auto& stack = window.model("frames");
    QStringList cells;
    for (int row = 0; row < stack.rowCount(); ++row) {
        for (int column = 0; column < stack.columnCount(); ++column)
            cells << stack.index(row, column).data().toString();
    }
    EXPECT_THAT(cells.join(' ').toStdString(), testing::ContainsRegex("count_hits.*Launched from.*main.*cu:30"));
}

TEST_F(LiveGpu, ConditionRunsOnTheGpuInModulesOfTheDriverApi) {
    for (const auto& module : {testProgram("stamp.fatbin"), testProgram("stamp.ptx")}) {
        Driver driver;
        const auto id = driver.breakAt(placeIn("stamp.cu", "store") + " if value==210");
        driver.launch(testProgram("driver_user"), {"linked", module, "3"});
        EXPECT_TRUE(driver.status(id).onGpu) << module;
        EXPECT_EQ(driver.gpu().thread, (ThreadIdx{3, 0, 0}));
        EXPECT_THAT(driver.valuesAtEveryStop("step"), ElementsAre("2"));
    }
}

TEST_F(LiveGpu, BreakpointNeverSwapsInAnotherArchitecturesCode) {
    const auto report =
        runReport({"--break", "two_architectures.cu:5", "--watch", "a"}, {testProgram("two_architectures")});
    EXPECT_THAT(report["values"].dump(), HasSubstr("900"));
}

TEST_F(LiveGpu, LedgerExplainsFaultsWithAndWithoutOptimisation) {
    for (const auto& [program, code, launchLine] :
         {std::tuple<std::string, std::string, int>("freed_temporary", "use-after-free", 30),
          {"host_vector_arg", "host-pointer", 20},
          {"no_shared_size", "shared-memory-size", 24}}) {
        for (const auto* build : {"", "_optimised"}) {
            SCOPED_TRACE(program + build);
            const auto report = runReport({}, {testProgram(qt(program + build))});
            ASSERT_THAT(codesIn(report), ElementsAre(code));
            // Without -g the host's code has no lines.
            if (*build == '\0') {
                EXPECT_EQ(lineIn(report["findings"][0]["launchedFrom"], program + ".cu"), launchLine);
            }
        }
    }
}

TEST_F(LiveGpu, BadStoreAtTheEndOfAnOptimisedKernelStops) {
    EXPECT_EQ(runReport({}, {testProgram("last_store_fault_optimised")})["stop"]["thread"], json({9, 0, 0}));
}

TEST_F(LiveGpu, FaultThatComesWithAHaltInHostCodeIsReported) {
    const Words atHalt{"--break", placeIn("fault_behind_halt.cu", "halt")};
    for (const auto& [how, code] : {std::pair("assert", "device-assert"), {"store", "out-of-bounds"}}) {
        Driver driver;
        driver.breakAt(atHalt[1]);
        driver.launch(testProgram("fault_behind_halt"), {how, "none"});
        // The host may halt before the kernel has come to its fault.
        if (driver.stop().reason != StopReason::Fault)
            driver.proceed();
        EXPECT_THAT(driver.findings(), ElementsAre(HasSubstr(code))) << how;
    }
    // At a failed call cuda-gdb 13.0 does not list the kernel yet, and on its own it then kills the program.
    const auto report = runReport({}, {testProgram("fault_behind_halt"), "store", "call"});
    ASSERT_THAT(codesIn(report), ElementsAre("api-error", "out-of-bounds"));
    EXPECT_EQ(report["stop"]["thread"], json({37, 0, 0}));
    EXPECT_EQ(lineIn(report["findings"][1]["launchedFrom"], "fault_behind_halt.cu"),
              lineInProgram("fault_behind_halt.cu", "launch"));
}

TEST_F(LiveGpu, PyTorchsAssertStopsWithTheScriptsLine) {
    if (!pythonHas("torch"))
        return skipForWantOf("PyTorch");
    const auto report = runReport({}, {"python3", projectFile("tests/programs/torch_pad_token.py")});
    ASSERT_THAT(codesIn(report), ElementsAre("device-assert"));
    EXPECT_EQ(lineIn(report["findings"][0]["launchedFrom"], "torch_pad_token.py"), 10);
}

TEST_F(LiveGpu, TritonsOverrunNamesItsTensorAndTheScriptsLine) {
    if (!pythonHas("triton"))
        return skipForWantOf("Triton");
    const auto report = runReport({}, {"python3", projectFile("tests/programs/triton_store_mask.py")});
    ASSERT_THAT(codesIn(report), ElementsAre("out-of-bounds"));
    EXPECT_EQ(report["stop"]["line"], 15);
    EXPECT_EQ(lineIn(report["findings"][0]["allocatedAt"], "triton_store_mask.py"), 19);
    EXPECT_EQ(lineIn(report["findings"][0]["launchedFrom"], "triton_store_mask.py"), 22);
}

TEST_F(LiveGpu, ProgramThatTheLibraryCannotEnterIsStillDebuggedAndToldWhatIsLost) {
    if (!pythonHas("ctypes"))
        return skipForWantOf("Python");
    const auto report =
        runReport({"--break", "plug_in.cu:12 if i == 131", "--watch", "i"},
                  {"python3", "-c", "import ctypes, os, sys; ctypes.CDLL(sys.argv[1], os.RTLD_DEEPBIND).run(1)",
                   builtSample("plug_in")});
    EXPECT_EQ(report["values"]["i"][0]["value"], "131");
    EXPECT_THAT(codesIn(report), testing::Contains("library-not-loaded"));
}

TEST_F(LiveGpu, WorkerProcessThatUsesTheGpuIsNamed) {
    if (!pythonHas("cupy"))
        return skipForWantOf("CuPy");
    const auto report = runReport({}, {"python3", projectFile("tests/programs/worker_expert_id.py")});
    EXPECT_THAT(codesIn(report), testing::Contains("child-not-debugged"));
}

} // namespace warpglass::test
