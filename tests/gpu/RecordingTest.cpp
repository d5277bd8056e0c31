#include "base/Text.h"
#include "gpu/RecordedKernel.h"
#include "probing/GeneratedKernel.h"
#include "support/KnownValues.h"
#include "support/Sshd.h"

namespace warpglass::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

void goBack(Driver& driver, StepKind kind = StepKind::Over) {
    driver.session().stepBack(kind);
    driver.settle();
}

} // namespace

TEST_P(RecordedKernel, StopsInOneThreadAndStepsBothWays) {
    Driver driver;
    driver.breakAt("big_grid.cu:22 if blockIdx.x == 3 && threadIdx.x == 77");
    record(driver, saxpyRun());
    EXPECT_EQ(driver.gpu().id(), (GpuThread{{}, {3, 0, 0}, {77, 0, 0}}));
    const std::map<std::string, std::string> expected{
        {"i", "845"},        {"v", "422.5"},     {"p", "{lo = 421.5, hi = 423.5}"},
        {"n", "1024"},       {"y[i]", "1"},      {"x[i + 100]", "945"},
        {"tile[255]", "23"}, {"gridDim.x", "4"}, {"x[0]", "It is not recorded."}};
    for (const auto& [expression, text] : expected)
        EXPECT_EQ(driver.value(expression), text) << expression;
    for (const auto& row : driver.lanes({{"v"}, LaneScope::Block})) {
        EXPECT_EQ(row.line, 22);
        EXPECT_EQ(std::stod(row.values[0].text), (768 + row.position) % 1000 / 2.0);
    }

    driver.step(StepKind::Into);
    EXPECT_EQ(driver.line(), 10);
    EXPECT_EQ(driver.snapshot({.stack = true}).stack.at(1).line, 22);
    driver.step(StepKind::Out);
    driver.step();
    EXPECT_EQ(driver.line(), 26);
    EXPECT_EQ(std::pair(driver.gpu().activeLanes, driver.gpu().liveLanes), std::pair(16U, 32U));
    EXPECT_EQ(driver.value("r"), "846");
    driver.step();
    driver.step();
    EXPECT_EQ(driver.value("y[i]"), "1269.5");
    EXPECT_EQ(driver.gpu().activeLanes, 32U) << "the two branches have joined";

    std::vector<int> lines;
    for (const auto kind :
         {StepKind::Over, StepKind::Over, StepKind::Over, StepKind::Into, StepKind::Out, StepKind::Over}) {
        goBack(driver, kind);
        lines.push_back(driver.line());
    }
    EXPECT_THAT(lines, ElementsAre(27, 26, 23, 11, 22, 21));
    EXPECT_EQ(driver.value("y[i]"), "1");
}

TEST_P(RecordedKernel, ContinueVisitsEachWarpAndLeavesTheProgramsResultsAlone) {
    for (auto run : {saxpyRun(), mirrorRun(), softmaxRun()}) {
        for (const auto* option : {"-G", "-lineinfo"}) {
            SCOPED_TRACE(run.kernel + option);
            run.debugOption = option;
            Driver alone;
            protocol::LaunchRequest plain{{}, launchOf(run)};
            plain.noDebug = true;
            alone.launch(plain);
            Driver driver;
            driver.breakAt(run.kernel + " if blockIdx.x == 1");
            record(driver, run);
            const auto warps = driver.valuesAtEveryStop("threadIdx.x / 32");
            EXPECT_EQ(warps.size(), run.threads / 32);
            EXPECT_TRUE(std::ranges::is_sorted(warps));
            EXPECT_EQ(driver.ending().value().exitCode, 0);
            EXPECT_EQ(driver.output(), alone.output());
        }
    }
}

TEST_P(RecordedKernel, ValuesAreWhatTheProgramComputesAtEveryPassOfEveryThread) {
    const auto in = bufferOf<int>(64, [](std::size_t index) { return static_cast<int>(index * 7 % 64); });
    const auto out = bufferOf<double>(64);
    const std::map<std::string, Words> kernels{{"branches", {out, in, "500"}},
                                               {"dead", {out, in}},
                                               {"types", {out, in, "1", "0x400000000000000a", "0xfb"}},
                                               {"calls", {out}},
                                               {"each", {"11," + out}}};
    std::map<int, std::map<unsigned, int>> passes;
    for (const auto& [kernel, arguments] : kernels) {
        for (const unsigned block : {0U, 1U}) {
            Driver driver;
            std::set<int> lines;
            for (const auto& checkpoint : checkpointsOfValues()) {
                if (lines.insert(checkpoint.line).second)
                    driver.breakAt(concat("values.cu:", checkpoint.line, " if blockIdx.x == ", block));
            }
            for (record(driver, {"tests/programs/values.cu", kernel, 2, 32, arguments}); !driver.ending();
                 driver.proceed())
                expectKnownValues(driver, driver.line(),
                                  [&](unsigned thread) { return ++passes[driver.line()][thread]; });
        }
    }
    for (const auto& checkpoint : checkpointsOfValues()) {
        int total = 0;
        for (const auto& [thread, count] : passes[checkpoint.line])
            total += count;
        EXPECT_EQ(total, passesOfLine(checkpoint.line)) << "at line " << checkpoint.line;
    }
}

TEST_P(RecordedKernel, VariablesOfGeneratedKernelsAreRightOrUnknown) {
    const auto first = 100 * (1 + static_cast<unsigned>(qEnvironmentVariableIntValue("WARPGLASS_SEED")));
    constexpr auto threads = GeneratedKernel::blockSize;
    int asked = 0;
    int read = 0;
    for (auto seed = first; seed < first + 4; ++seed) {
        const GeneratedKernel kernel(seed, seed % 2 == 0);
        const auto source =
            writeFile(freshFolder() + "/paths.cu", QByteArray::fromStdString(kernel.text)).toStdString();
        const auto trace = kernel.traceOf(source, "sm_90");
        Driver driver;
        driver.breakAt("paths");
        record(driver, {source, "paths", 1, threads, {"0", bufferOf<int>(threads), "11"}});
        for (std::size_t index = 0; index < 4 * kernel.lines.size(); ++index) {
            const HistoryRequest request{GeneratedKernel::variables[index % 4], "paths.cu", kernel.lines[index / 4]};
            std::map<std::size_t, Value> last;
            const auto history = driver.snapshot({.history = request}).history.value();
            for (const auto& row : history.rows) {
                for (std::size_t lane = 0; lane < threads && row.line == request.line; ++lane)
                    last[lane] = row.lanes[lane].text.empty() ? last[lane] : row.lanes[lane];
            }
            for (const auto& [lane, value] : last) {
                asked += value.text.empty() ? 0 : 1;
                read += value.wasRead() ? 1 : 0;
                ASSERT_TRUE(!value.wasRead() ||
                            value.text == concat(trace[(index / 4 * threads + lane) * 4 + index % 4]))
                    << request.expression << " is " << value.text << " in lane " << lane << " at line " << request.line
                    << " of\n"
                    << kernel.text;
            }
        }
    }
    std::printf("%d of %d values were read\n", read, asked);
    EXPECT_GT(read, asked / 2);
}

TEST_P(RecordedKernel, InlinedCallIsAFrameThatAStepPassesOver) {
    Driver driver;
    driver.breakAt(inRecorded("share", "threadIdx.x == 3"));
    record(driver, mirrorRun());
    driver.step(StepKind::Into);
    const auto stack = driver.snapshot({.stack = true}).stack;
    ASSERT_EQ(stack.size(), 2U);
    EXPECT_EQ(std::tuple(stack[0].function, stack[0].line, stack[1].line),
              std::tuple("doubled", recordedLine("inlined"), recordedLine("share")));
    driver.focus({.frame = 1});
    EXPECT_EQ(driver.value("own"), "1003");
    goBack(driver, StepKind::Out);
    driver.step();
    EXPECT_EQ(driver.line(), recordedLine("share") + 1);
}

TEST_P(RecordedKernel, EachCallOfARecursionHasItsOwnValues) {
    Driver driver;
    driver.breakAt(inRecorded("bottom", "threadIdx.x == 3"));
    record(driver, {recordedSource, "recurse", 1, 32, {bufferOf<int>(32)}});
    ASSERT_EQ(driver.snapshot({.stack = true}).stack.size(), 5U);
    for (int level = 0; level < 4; ++level) {
        driver.focus({.frame = level});
        EXPECT_EQ(driver.value("n"), concat(level));
    }
    driver.breakAt(inRecorded("unwound", "threadIdx.x == 3 && n == 3"));
    driver.proceed();
    EXPECT_EQ(driver.value("below"), "3");
}

TEST_P(RecordedKernel, RemoteTargetRecordsAndKeepsTheFile) {
    const Sshd sshd;
    const auto file = sshd.path("remote.wgrec").toStdString();
    auto options = sshd.flags();
    options.insert(options.end(), {"--break", inRecorded("result", "blockIdx.x == 1 && threadIdx.x == 3"), "--out",
                                   file, "--step", "-2", "--watch", "own"});
    const auto report = reportOf(recordCommand(options, mirrorRun()));
    EXPECT_EQ(report["stop"]["line"], recordedLine("mirrored"));
    EXPECT_EQ(report["values"]["own"][0]["value"], "1067");
    EXPECT_EQ(sshd.logins(), 1);
    EXPECT_EQ(reportOf({"replay", file, "--watch", "other"})["values"]["other"][0]["value"], "2248");
}

TEST_P(RecordedKernel, OptimisedKernelShowsItsArgumentsAndWhatALineDid) {
    Driver driver;
    driver.breakAt(inRecorded("blend"));
    const auto a = bufferOf<float>(32, [](std::size_t index) { return static_cast<float>(index); });
    record(driver, {recordedSource,
                    "blend",
                    1,
                    32,
                    {a, bufferOf<float>(32, [](std::size_t) { return 1.5F; }), bufferOf<float>(32)},
                    1,
                    "-lineinfo"});
    EXPECT_EQ(driver.value("((float*)a)[4]"), "4");
    const auto history = driver.snapshot({.history = {{"", "recorded.cu", recordedLine("blend")}}}).history.value();
    EXPECT_THAT(history.rows.back().label, HasSubstr("stored"));
    EXPECT_EQ(history.rows.back().lanes[4].text, "6");
}

TEST_P(RecordedKernel, TritonsKernelShowsItsArgumentsItsCallsAndItsMaskedLanes) {
    Driver driver;
    driver.breakAt("peak.py:3");
    const Words arguments{bufferOf<int>(32), "20", concat(std::bit_cast<std::uint32_t>(1.5F))};
    record(driver, {.source = "tests/programs/like_triton.ptx",
                    .kernel = "peak",
                    .arguments = arguments,
                    .debugOption = "-lineinfo"});
    const auto stop = driver.snapshot({.stack = true, .locals = true, .history = {{"", "peak.py", 2}}});
    EXPECT_EQ(std::pair(stop.stack.size(), driver.line()), std::pair(1UL, 3));
    ASSERT_EQ(stop.locals.size(), 3U);
    EXPECT_EQ(stop.locals[0].type, "void *");
    EXPECT_EQ(std::pair(stop.locals[1].value.text, stop.locals[2].value.text),
              (std::pair<std::string, std::string>("20", "1.5")));
    const auto& rows = stop.history.value().rows;
    EXPECT_EQ(rows.end()[-2].lanes[25].text, "7");
    EXPECT_EQ(rows.back().lanes[19].text, "0");
    EXPECT_FALSE(rows.back().lanes[25].wasRead());
    driver.step();
    EXPECT_EQ(driver.line(), 4);
}

TEST_P(RecordedKernel, ConditionOnAnIndexFindsItsBlockInOneRun) {
    const auto result =
        runCli(recordCommand({"--json", "--break", "big_grid.cu:22 if i == n - 179", "--watch", "v"}, saxpyRun()));
    EXPECT_THAT(result.errors, testing::Not(HasSubstr("again")));
    const auto report = json::parse(result.output);
    EXPECT_EQ(report["stop"]["block"], json({3, 0, 0}));
    EXPECT_EQ(report["values"]["v"][0]["value"], "422.5");
}

TEST_P(RecordedKernel, ConditionOnDataFindsItsBlockAndSaysThatItRunsAgain) {
    const auto result =
        runCli(recordCommand({"--json", "--break", "big_grid.cu:22 if v == 422.5", "--watch", "i"}, saxpyRun()));
    EXPECT_THAT(result.errors,
                HasSubstr("hit in block (3,0,0), which this run did not record. The program is run again"));
    EXPECT_EQ(json::parse(result.output)["values"]["i"][0]["value"], "845");
    EXPECT_THAT(codesIn(reportOf(recordCommand({"--break", "big_grid.cu:22 if i < 0"}, saxpyRun()))),
                ElementsAre("condition-never-true"));
}

TEST_P(RecordedKernel, WatchpointFindsTheThreadThatWritesInEachLaunch) {
    auto run = saxpyRun();
    run.launches = 2;
    const auto report = reportOf(recordCommand({"--watch-write", "y[845]", "--watch", "y[i]"}, run));
    EXPECT_EQ(
        std::tuple(report["stop"]["reason"], report["stop"]["line"], report["stop"]["block"], report["stop"]["thread"]),
        std::tuple("watchpoint", markedLine("samples/big_grid.cu", "store"), json({3, 0, 0}), json({77, 0, 0})));
    EXPECT_EQ(report["values"]["y[i]"][0]["value"], "1269.5");

    Driver driver;
    driver.breakAt("big_grid.cu:1",
                   [](Breakpoint& each) { each = {.kind = BreakpointKind::Write, .expression = "y+2,1"}; });
    Words changes;
    for (record(driver, run); !driver.ending(); driver.proceed())
        changes.push_back(driver.stop().description);
    EXPECT_THAT(changes, ElementsAre("Thread (2,0,0) of block (0,0,0) wrote (y+2)[0]: it was 1 and is 3.",
                                     "Thread (2,0,0) of block (0,0,0) wrote (y+2)[0]: it was 3 and is 5."));
}

TEST_P(RecordedKernel, WatchpointThatIsAddedAtAStopAppliesInBothDirections) {
    Driver driver;
    driver.breakAt(inRecorded("result", "threadIdx.x == 60"));
    record(driver, mirrorRun());
    const auto watch = [&](const char* expression) {
        return driver.breakAt("recorded.cu:1", [=](Breakpoint& each) {
            each = {.kind = BreakpointKind::Write, .expression = expression};
        });
    };
    const auto shared = watch("row[63 - threadIdx.x]");
    const auto local = watch("other");
    driver.session().continueBack();
    driver.settle();
    EXPECT_EQ(driver.status(shared).reason, "It watches 4 bytes of the recorded block's shared memory.");
    EXPECT_EQ(driver.status(local).state, BindState::Failed);
    EXPECT_EQ(std::pair(driver.line(), driver.gpu().thread.x), std::pair(recordedLine("share"), 3U));
    EXPECT_EQ(driver.stop().change.value().before, "not recorded");
    EXPECT_EQ(driver.stop().change.value().after, "2006");
}

TEST_P(RecordedKernel, CaptureNeedsNoDebugger) {
    auto run = saxpyRun();
    run.launches = 3;
    const auto file = freshFolder() + "/y.csv";
    const auto report = reportOf(
        recordCommand(
            {"--capture", "big_grid.cu:22 y[i]", "--launch", "2", "--blocks", "3-3", "--out", file.toStdString()}, run),
        0, "", {"capture"});
    EXPECT_EQ(report["exitCode"], 0);
    const auto rows = readFile(file).trimmed().split('\n');
    ASSERT_EQ(rows.size(), 257);
    EXPECT_THAT(rows[78].trimmed().toStdString(), testing::EndsWith(",1269.5"));
    const auto missed =
        runCli(recordCommand({"--capture", "big_grid.cu:22 v", "--launch", "4", "--out", file.toStdString()}, run));
    EXPECT_THAT(missed.errors + missed.output, HasSubstr("There was no launch 4"));
}

TEST_P(RecordedKernel, BreakpointInACopyOfTheSourceBindsAndOneInANamesakeDoesNot) {
    const auto copy =
        writeFile(freshFolder() + "/big_grid.cu", readFile(qt(projectFile("samples/big_grid.cu")))).toStdString();
    const auto namesake = writeFile(freshFolder() + "/big_grid.cu", "another program").toStdString();
    for (const auto& file : {copy, std::string("C:\\Users\\me\\samples\\big_grid.cu")})
        EXPECT_EQ(reportOf(recordCommand({"--break", file + ":22"}, saxpyRun()))["stop"]["line"], 22) << file;
    EXPECT_TRUE(reportOf(recordCommand({"--break", namesake + ":22"}, saxpyRun()))["stop"].is_null());
}

TEST_P(RecordedKernel, LaunchLimitPicksOneOfManyLaunches) {
    auto run = saxpyRun();
    run.blocks = 1;
    run.launches = 4;
    const auto report =
        reportOf(recordCommand({"--break", "big_grid.cu:22 if i == 2", "--launch", "3", "--watch", "y[i]"}, run));
    EXPECT_EQ(report["values"]["y[i]"][0]["value"], "5");
}

TEST_P(RecordedKernel, FaultOpensAtItsAccessWithAllThatCameBefore) {
    const KernelRun run{"samples/cut_pointer.cu", "gather", 2, 64, {bufferOf<float>(128), bufferOf<float>(128)}};
    const auto result = runCli(recordCommand({"--json", "--origin", "source"}, run));
    EXPECT_THAT(result.errors, HasSubstr("came from block (1,0,0), which this run did not record"));
    const auto report = json::parse(result.output);
    EXPECT_EQ(report["stop"]["reason"], "fault");
    EXPECT_EQ(report["stop"]["thread"], json({37, 0, 0}));
    EXPECT_EQ(report["stop"]["line"], markedLine("samples/cut_pointer.cu", "fault"));
    EXPECT_THAT(codesIn(report), ElementsAre("truncated-pointer"));
    EXPECT_EQ(report["origin"][0]["line"], 11);
}

TEST_P(RecordedKernel, HangOpensInTheThreadThatTheBlockWaitsFor) {
    const auto result = runCli(recordCommand({"--json", "--pause-after", "3", "--room", "1"},
                                             {recordedSource, "wait", 2, 64, {bufferOf<int>(2)}}));
    EXPECT_THAT(result.errors, HasSubstr("still running in block (1,0,0), which this run did not record"));
    const auto report = json::parse(result.output);
    EXPECT_EQ(report["stop"]["thread"], json({37, 0, 0}));
    EXPECT_EQ(report["stop"]["block"], json({1, 0, 0}));
    EXPECT_EQ(report["stop"]["line"], recordedLine("spin"));
}

TEST_P(RecordedKernel, PauseThatComesBeforeTheLaunchStillFindsItsHang) {
    auto command = recordCommand({"--json", "--pause-after", "0.1", "--room", "1"},
                                 {recordedSource, "wait", 2, 64, {bufferOf<int>(2)}});
    command.insert(std::ranges::find(command, "--") + 1, {"/bin/sh", "-c", R"(sleep 1; exec "$@")", "sh"});
    const auto result = runCli(command);
    const auto report = json::parse(result.output);
    EXPECT_EQ(report["stop"]["thread"], json({37, 0, 0})) << result.errors;
    EXPECT_EQ(report["stop"]["line"], recordedLine("spin"));
}

TEST_P(RecordedKernel, HangOnAnMbarrierSaysWhatItStillExpects) {
    const auto* source = "tests/programs/endless_waits.cu";
    for (const auto* option : {"-G", "-lineinfo"}) {
        KernelRun run{source, "too_few_arrive", 1, 64, {bufferOf<int>(64)}};
        run.debugOption = option;
        // A wait counts as endless after many tests of the barrier, for which a busy simulator needs longer.
        json report;
        for (int seconds = 4; seconds < 100 && !contains(report["findings"].dump(), "barrier-wait"); seconds *= 2)
            report = json::parse(runCli(recordCommand({"--json", "--pause-after", concat(seconds)}, run)).output);
        EXPECT_EQ(report["stop"]["line"], markedLine(source, "arrivals"));
        EXPECT_THAT(report["findings"].dump(), HasSubstr("still expects 5 of its 64 arrivals")) << option;
    }
}

TEST_P(RecordedKernel, FullLogKeepsBothEndsAndShowsNothingStale) {
    Driver driver;
    driver.breakAt(inRecorded("round", "threadIdx.x == 1 && round == 1500"));
    record(driver, {recordedSource, "count", 1, 2, {bufferOf<int>(2), "3000"}}, {.megabytes = 1});
    EXPECT_EQ(driver.value("sum"), concat(10 + 1499 * 1500 / 2));
    EXPECT_EQ(driver.value("start"), "10");
    const auto& finding = driver.session().findings().at(0);
    EXPECT_EQ(finding.code, FindingCode::RecordingTruncated);
    EXPECT_THAT(finding.message, HasSubstr("after a gap what leads up to its stop. It ends before the block did."));
    EXPECT_EQ(finding.offers.at(0).record.value().megabytes, 4U);
    const auto passes =
        driver.snapshot({.history = {{"sum - round * (round - 1) / 2", "recorded.cu", recordedLine("round")}}})
            .history.value();
    EXPECT_LT(passes.rows.size(), 1500U);
    for (const auto& row : passes.rows)
        EXPECT_THAT(row.lanes[1].text, testing::AnyOf("10", "It is not recorded."));
}

TEST_P(RecordedKernel, WhatARecordingCannotDoIsRefusedWithItsReason) {
    Driver driver;
    driver.breakAt("big_grid.cu:22");
    const auto logPoint = driver.breakAt("big_grid.cu:23", [](Breakpoint& each) { each.logMessage = "{v}"; });
    const auto unknown = driver.breakAt("big_grid.cu:27 if nothing > 0");
    record(driver, saxpyRun());
    EXPECT_THAT(driver.status(logPoint).reason, HasSubstr("prints no log points"));
    EXPECT_THAT(driver.status(unknown).reason, HasSubstr("no “nothing”"));
    driver.assign("v", "1");
    EXPECT_THAT(driver.takeRefusal(), HasSubstr("cannot be changed"));
    driver.focus({.block = BlockIdx{2, 0, 0}});
    EXPECT_THAT(driver.takeRefusal(), HasSubstr("not in this recording"));
    EXPECT_EQ(driver.session().findings().back().offers.at(0).record.value().block, (BlockIdx{2, 0, 0}));

    const auto memory = driver.memory({"x", {}, 0, 4096});
    EXPECT_THAT(memory.gaps, ElementsAre(ByteRange{1024, 3072}));
}

} // namespace warpglass::test
