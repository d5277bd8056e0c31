#include "base/Text.h"
#include "binary/Bytes.h"
#include "engines/cudagdb/Toolkit.h"
#include "gpu/Scenario.h"
#include "probing/Generator.h"
#include "probing/ProbeRun.h"
#include "support/CliReport.h"

#include <QProcess>
#include <bit>

namespace warpglass::test {
namespace {

using testing::HasSubstr;

std::string outputOf(const std::string& program) {
    QProcess process;
    process.start(qt(program), {});
    process.waitForFinished();
    return process.readAllStandardOutput().toStdString();
}

} // namespace

TEST_F(LiveGpu, CliReachesOneThreadOfSixteenMillion) {
    for (const auto& [condition, i] :
         {std::pair("blockIdx.x==60000 && threadIdx.x==77", "15360077"), {"i == 16000123", "16000123"}}) {
        const auto report = reportOf(
            {"run", "--break", concat("big_grid.cu:22 if ", condition), "--watch", "i", "--", builtSample("big_grid")});
        EXPECT_EQ(report["values"]["i"][0]["value"], i);
        EXPECT_EQ(codesIn(report), Words());
    }
}

TEST_F(LiveGpu, CliStopsExactlyThreeTimesInTheFullGrid) {
    const auto afterSkipping = [](const char* count) {
        return reportOf({"run", "--break", "big_grid.cu:22 if threadIdx.x==77 && blockIdx.x<3", "--skip", count, "--",
                         builtSample("big_grid")});
    };
    EXPECT_EQ(afterSkipping("2")["stop"]["thread"][0], 77);
    EXPECT_EQ(afterSkipping("3")["output"], "y[3]=6.5 cudaSuccess\n");
}

TEST_F(LiveGpu, LaterBlocksAreKeptBack) {
    Driver driver;
    const auto id = driver.breakAt("big_grid.cu:22 if blockIdx.x == 52500 && threadIdx.x == 77");
    driver.launch(builtSample("big_grid"));
    EXPECT_EQ(driver.value("i"), "13440077");
    // Well beyond the few thousand blocks that can overtake that thread on its way to the line.
    driver.edit(id, [](Breakpoint& breakpoint) { breakpoint.condition = "@blockIdx(62500) && @threadIdx(0)"; });
    driver.proceed();
    EXPECT_EQ(driver.value("i"), "16000000");
}

TEST_F(LiveGpu, ConsoleCommandLeavesAProbeEnabled) {
    Driver driver;
    const auto id = driver.breakAt("big_grid.cu:22 if threadIdx.x==77");
    driver.launch(builtSample("big_grid"), {"3"});
    int stops = 0;
    for (; !driver.ending(); driver.proceed(), ++stops) {
        EXPECT_THAT(driver.console("print threadIdx.x"), HasSubstr("77"));
        EXPECT_TRUE(driver.session().breakpoints().find(id)->enabled);
    }
    EXPECT_EQ(stops, 3);
}

TEST_F(LiveGpu, EveryWarpOfManyWavesIsReportedOnce) {
    Driver driver;
    driver.breakAt("big_grid.cu:22 if threadIdx.x % 128 == 77");
    driver.launch(builtSample("big_grid"), {"1500"});
    std::set<GpuThread> seen;
    for (; !driver.ending(); driver.proceed())
        ASSERT_TRUE(driver.gpu().thread.x % 128 == 77 && seen.insert(driver.gpu().id()).second);
    EXPECT_EQ(seen.size(), 3000U);
}

TEST_F(LiveGpu, CliCapturesEveryThreadOfTheFullGrid) {
    const auto path = freshFolder() + "/v.npy";
    const auto report =
        reportOf({"run", "--capture", "big_grid.cu:22 v", "--out", path.toStdString(), "--", builtSample("big_grid")},
                 0, "", {"capture"});
    EXPECT_EQ(report["output"], "y[3]=6.5 cudaSuccess\n");
    EXPECT_EQ(report["capture"]["shape"], json::array({65536, 256}));
    EXPECT_EQ(report["capture"]["max"], "499.5");
    const auto bytes = readFile(path).toStdString();
    constexpr std::uint64_t threads = std::uint64_t{65536} * 256;
    ASSERT_EQ(bytes.size(), 128 + 4 * threads);
    std::uint64_t right = 0;
    for (std::uint64_t i = 0; i < threads; ++i)
        right += binary::readAt<float>(bytes, 128 + 4 * i) == static_cast<float>(i % 1000) / 2 ? 1 : 0;
    EXPECT_EQ(right, threads);
}

TEST_F(LiveGpu, ColumnLargerThanOneCopyArrivesWhole) {
    const auto path = freshFolder() + "/i.npy";
    reportOf({"run", "--capture", "big_grid.cu:22 i + 0L", "--blocks", "0-39999", "--out", path.toStdString(), "--",
              builtSample("big_grid")},
             0, "", {"capture"});
    const auto bytes = readFile(path).toStdString();
    constexpr std::uint64_t threads = std::uint64_t{40000} * 256;
    ASSERT_EQ(bytes.size(), 128 + 8 * threads);
    std::uint64_t right = 0;
    while (right < threads && binary::readAt<std::uint64_t>(bytes, 128 + 8 * right) == right)
        ++right;
    EXPECT_EQ(right, threads);
}

TEST_F(LiveGpu, CaptureBeyondTheGpusMemoryIsRefusedWithItsSizeAndCanBeNarrowed) {
    const auto path = (freshFolder() + "/huge.csv").toStdString();
    Words words{"run", "--capture", "huge_grid.cu:7 i", "--out", path, "--", testProgram("huge_grid")};
    const auto refused = runCli(words);
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.errors, HasSubstr("needs 618475 MB"));
    words.insert(words.begin() + 1, {"--blocks", "67000000"});
    EXPECT_EQ(reportOf(words, 0, "", {"capture"})["capture"]["min"], "68608000000");
}

TEST_F(LiveGpu, CliWatchpointNamesTheWriter) {
    const auto stop = reportOf({"run", "--watch-write", "out[0]", "--", builtSample("early_return")})["stop"];
    EXPECT_EQ(stop, json::parse(R"({"reason": "watchpoint", "file": "early_return.cu", "line": 9, "kernel": "copy",
        "block": [1, 0, 0], "thread": [0, 0, 0], "old": "0", "new": "117901063", "written": "out[0]"})"));
}

TEST_F(LiveGpu, ProbeStopsInALibraryThatPythonLoads) {
    const auto python = platform::findOnPath("python3");
    if (!python)
        return skipForWantOf("Python");
    const auto report = reportOf({"run", "--break", "plug_in.cu:12 if i == 131", "--", *python, "-c",
                                  "import ctypes, sys; ctypes.CDLL(sys.argv[1]).run(1)", builtSample("plug_in")});
    EXPECT_EQ(report["stop"]["thread"][0], 3);
    EXPECT_EQ(codesIn(report), Words());
}

TEST_F(LiveGpu, ProbeStopsInEveryChildGrid) {
    Driver driver;
    const auto id = driver.breakAt("nested_launch.cu:6 if slot % 32 == 5");
    driver.launch(builtSample("nested_launch"));
    EXPECT_TRUE(driver.status(id).onGpu);
    EXPECT_THAT(driver.valuesAtEveryStop("slot"), testing::UnorderedElementsAre("5", "37"));
    EXPECT_EQ(driver.ending()->exitCode, 0);
}

TEST_F(LiveGpu, ProbesLeaveTheResultsOfACrowdedOptimisedKernelAlone) {
    Driver driver;
    driver.session().breakpoints().add({.kind = BreakpointKind::Write, .expression = "nothing"});
    const auto id = driver.breakAt("many_registers.cu:11 if threadIdx.x == 9");
    driver.launch(testProgram("many_registers"));
    EXPECT_THAT(driver.status(id).reason, HasSubstr("limited to 64 registers"));
    driver.edit(id, [](Breakpoint& breakpoint) { breakpoint.condition = "blockIdx.x == 9"; });
    driver.proceed();
    EXPECT_THAT(driver.output(), HasSubstr("cudaSuccess"));
    EXPECT_EQ(replaceAll(driver.output(), "\r", ""), outputOf(testProgram("many_registers")));
}

TEST_F(LiveGpu, CancelledRebuildPausesAndLeavesTheConditionToCudaGdb) {
    const auto folder = freshFolder();
    executable(folder + "/ptxas", "#!/bin/sh\nexec sleep 600\n");
    const auto real = cudagdb::findCudaGdbs(cudaGdbUnderTest());
    const auto beside =
        executable(folder + "/cuda-gdb",
                   QByteArray::fromStdString(concat("#!/bin/sh\nexec '", real->front().string(), "' \"$@\"\n")));
    Driver driver;
    driver.breakAt("big_grid.cu:22 if i == 300");
    driver.session().launch({{}, {builtSample("big_grid"), {"2"}}, "", beside});
    waitUntil("progress", [&] { return contains(driver.session().progress().text, "Rebuilding a module"); });
    driver.session().cancelWork();
    driver.settle();
    EXPECT_EQ(driver.stop().reason, StopReason::Paused);
    driver.proceed();
    EXPECT_EQ(driver.value("i"), "300");
    EXPECT_THAT(driver.session().findings().at(0).message, HasSubstr("was cancelled"));
}

TEST_F(LiveGpu, CliTakesWhatOnlyAProbeCanTestAndTheCaptureSoFar) {
    const auto path = (freshFolder() + "/slot.npy").toStdString();
    const auto report =
        reportOf({"run", "--break", "big_grid.cu:27 if fabsf(v - 150) < 0.1f && !isnan(v)", "--watch", "i", "--capture",
                  "big_grid.cu:22 i", "--out", path, "--", builtSample("big_grid"), "2"},
                 0, "", {"capture"});
    EXPECT_EQ(report["values"]["i"][0]["value"], "300");
    EXPECT_EQ(report["capture"]["complete"], false);
    EXPECT_EQ(codesIn(report), Words());
}

TEST_F(LiveGpu, GeneratedConditionsPickTheThreadsThatNvccDoes) {
    constexpr std::size_t count = 60;
    const std::string source = "tests/programs/mixed_types.cu";
    Generator generator(static_cast<unsigned>(qEnvironmentVariableIntValue("WARPGLASS_SEED")));
    Driver driver;
    std::vector<std::string> conditions;
    auto definition = concat("#define COUNT ", count, "\n#define EXPRESSIONS");
    for (std::size_t index = 0; index < count; ++index) {
        conditions.push_back(generator.any(1 + static_cast<int>(index % 3)));
        definition += concat(" CHECK(", index, ", ", conditions.back(), ")");
        driver.breakAt(concat("mixed_types.cu:", marked(source, "probe").line, " if ", conditions.back()));
    }
    const auto header = writeFile(freshFolder() + "/expressions.h", QByteArray::fromStdString(definition + "\n"));
    const auto program = executable(freshFolder() + "/mix",
                                    QByteArray::fromStdString(compiled(
                                        source, {"-g", "-G", "-w", "-arch=sm_75", "-include", header.toStdString()})));

    std::vector<std::uint32_t> picked(2 * count);
    for (driver.launch(program); !driver.ending(); driver.proceed()) {
        const auto& gpu = driver.gpu();
        const auto perBlock = volume(gpu.kernel.blockDim);
        const auto index = static_cast<std::size_t>(driver.stop().breakpoint.value()) - 1;
        picked.at(index + (perBlock == 1 ? 0 : count)) ^=
            1U << (gpu.block.x * perBlock + flatten(gpu.thread, gpu.kernel.blockDim));
    }
    for (const auto& finding : driver.session().findings())
        EXPECT_EQ(finding.code, FindingCode::ConditionNeverTrue) << finding.message;
    const auto alone = outputOf(program);
    EXPECT_EQ(replaceAll(driver.output(), "\r", ""), alone);
    const auto lines = split(alone, '\n');
    for (std::size_t index = 0; index < picked.size(); ++index) {
        auto threads = parseNumber<std::uint32_t>(lines.at(index)).value();
        // A warp stops once, in the first lane that matches.
        const auto firstOf = [threads](std::uint32_t warp) { return (threads & warp) & (0U - (threads & warp)); };
        threads = index < count ? threads : firstOf(0xffff) | firstOf(0xffff0000);
        EXPECT_EQ(picked[index], threads) << conditions[index % count];
    }
}

} // namespace warpglass::test
