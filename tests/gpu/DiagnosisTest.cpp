// Finds the bugs of tests/programs/bugs.cu with the real agent and library, on a GPU and in the simulator.
#include "gpu/RecordedKernel.h"
#include "support/CliReport.h"
#include "support/Sshd.h"
#include "support/Window.h"

#include <QDir>
#include <QScopeGuard>
#include <QTest>
#include <cmath>
#include <gmock/gmock.h>

namespace warpglass::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr auto bugsSource = "tests/programs/bugs.cu";
/// This shell script fails as PyTorch does without its pool, and otherwise runs its arguments.
constexpr auto needsPool = R"(printenv PYTORCH_CUDA_ALLOC_CONF && exit 1; exec "$@")";

std::string counting(std::size_t count) {
    return bufferOf<float>(count, [](std::size_t index) { return static_cast<float>(index); });
}

KernelRun bugRun(std::string kernel, unsigned blocks, unsigned threads, Words arguments) {
    return {bugsSource, std::move(kernel), blocks, threads, std::move(arguments)};
}

KernelRun overrun() {
    return bugRun("past_the_end", 3, 32, {counting(64), "64"});
}

class Diagnosis : public RecordedKernel {
protected:
    Words diagnoseCommand(Words options, const KernelRun& run) const {
        auto command = recordCommand(std::move(options), run);
        command.front() = "diagnose";
        return command;
    }

    json diagnosisOf(Words options, const KernelRun& run) const {
        options.emplace_back("--json");
        const auto result = runCli(diagnoseCommand(std::move(options), run));
        EXPECT_EQ(result.status, 0) << result.errors;
        auto report = json::parse(result.output);
        EXPECT_EQ(report["unchecked"], json::array()) << report["checkNotes"];
        return report;
    }
};

struct PlantedBug {
    KernelRun run;
    const char* mark;
    const char* code;
    const char* evidence;
    std::optional<unsigned> thread; ///< It is set if only one thread goes wrong.
};

void configure(Window& window, const Launch& launch) {
    window.main().profile().edit(
        [&](client::Settings& settings) { settings.configurations = {{.name = "bugs", .launch = launch}}; });
}

void findTheBug(Window& window) {
    window.press(Qt::CTRL | Qt::Key_F5);
    waitUntil("the recording", [&] { return window.session().state() == client::SessionState::Stopped; });
    window.settle();
}

} // namespace

TEST_P(Diagnosis, EachBadAccessIsNamedWithItsLineAndItsCause) {
    const std::vector<PlantedBug> bugs{
        {overrun(), "past-the-end", "out-of-bounds", "first byte past the end of an allocation of 256 bytes", 0},
        {bugRun("into_the_neighbour", 1, 32, {counting(64), counting(64)}), "neighbour", "out-of-bounds",
         "The pointer is argument 1.", 7},
        {bugRun("before_the_start", 1, 32, {counting(64), counting(64)}), "before-the-start", "out-of-bounds",
         "4 bytes before the start", 0},
        {bugRun("chosen_pointer", 2, 32, {counting(64), counting(31)}), "chosen", "out-of-bounds",
         "The pointer is argument 2.", 31},
        {bugRun("through_a_struct", 1, 32, {"0,32", counting(64)}), "struct", "null-pointer", "a member of argument 1"},
        {bugRun("shared_tile", 1, 32, {counting(64)}), "tile", "out-of-bounds",
         "the shared variable tile, which has 128 bytes", 31},
        {bugRun("dynamic_shared", 1, 33, {counting(64)}), "dynamic", "shared-memory-size",
         "gave it 128 bytes of that, and this access needs 132", 32},
        {bugRun("local_array", 1, 32, {counting(64), "40"}), "local", "out-of-bounds", "in local memory", 3},
        {bugRun("misaligned", 1, 32, {counting(64)}), "misaligned", "misaligned-address", "byte 6 of an allocation", 9},
        {bugRun("unsigned_index", 1, 32, {counting(64)}), "unsigned", "index-overflow", "is what -1 becomes", 0}};
    for (auto bug : bugs) {
        for (const auto* option : {"-G", "-lineinfo"}) {
            SCOPED_TRACE(concat(bug.run.kernel, " ", option));
            bug.run.debugOption = option;
            const auto report = diagnosisOf({}, bug.run);
            ASSERT_THAT(codesIn(report), ElementsAre(bug.code));
            EXPECT_THAT(report["findings"][0]["message"], HasSubstr(bug.evidence));
            EXPECT_EQ(report["findings"][0]["launchedFrom"][0]["file"], "kernel_host.cpp");
            EXPECT_EQ(report["stop"]["reason"], "fault");
            EXPECT_EQ(report["stop"]["line"], markedLine(bugsSource, bug.mark));
            EXPECT_EQ(report["stop"]["thread"][0], bug.thread.value_or(report["stop"]["thread"][0]));
        }
    }
}

TEST_P(Diagnosis, RaceNamesBothLinesAndTheMissingBarrier) {
    struct PlantedRace {
        KernelRun run;
        const char* first;
        const char* second;
        const char* remedy;
    };
    const std::vector<PlantedRace> races{
        {bugRun("reversed", 2, 64, {counting(64)}), "fill", "reverse", "Put __syncthreads() between bugs.cu:"},
        {bugRun("reversed", 1, 32, {counting(64)}), "fill", "reverse", "Put __syncwarp() between bugs.cu:"},
        {bugRun("tile_after_tile", 1, 64, {counting(64), "2"}), "use-tile", "next-tile", "at the end of the loop"},
        {bugRun("uncleared_bins", 1, 64, {counting(64)}), "clear", "count", "Put __syncthreads() between bugs.cu:"},
        {bugRun("early_total", 1, 64, {counting(64)}), "add", "total", "Put __syncthreads() between bugs.cu:"},
        {bugRun("one_winner", 1, 64, {counting(64)}), "winner", "winner", "Let only one thread write"}};
    for (auto race : races) {
        for (const auto* option : {"-G", "-lineinfo"}) {
            SCOPED_TRACE(concat(race.run.kernel, " ", option));
            race.run.debugOption = option;
            const auto report = diagnosisOf({}, race.run);
            ASSERT_THAT(codesIn(report), ElementsAre("race"));
            EXPECT_EQ(report["stop"]["line"], markedLine(bugsSource, race.second));
            EXPECT_THAT(report["findings"][0]["message"],
                        HasSubstr(concat("the same memory at bugs.cu:", markedLine(bugsSource, race.first), ",")));
            EXPECT_THAT(report["findings"][0]["remedy"], HasSubstr(race.remedy));
        }
    }
    const auto recorded = diagnosisOf({"--watch", "threadIdx.x"}, races.front().run);
    EXPECT_EQ(recorded["stop"]["line"], markedLine(bugsSource, "reverse"));
    const int reader = recorded["stop"]["thread"][0];
    EXPECT_THAT(recorded["findings"][0]["message"], HasSubstr(concat("Thread (", 63 - reader, ",0,0) writes")));
    EXPECT_THAT(codesIn(diagnosisOf({}, bugRun("tile_after_tile", 1, 64, {counting(64), "1"}))), ElementsAre());
}

TEST_P(Diagnosis, CorrectKernelsGetNoFindingAndKeepTheirResults) {
    for (auto run :
         {bugRun("correct", 1, 32, {counting(32), counting(32), "64"}), bugRun("well_ordered", 1, 64, {counting(64)}),
          bugRun("peek_then_update", 1, 64, {counting(64)}), saxpyRun()}) {
        for (const auto* option : {"-G", "-lineinfo"}) {
            run.debugOption = option;
            auto alone = recordCommand({"--break", "none.cu:1"}, run);
            const auto report = diagnosisOf({"--nan", "--fail"}, run);
            EXPECT_EQ(report["stop"], nullptr);
            EXPECT_THAT(codesIn(report), ElementsAre());
            EXPECT_EQ(report["exitCode"], 0);
            EXPECT_EQ(report["output"], reportOf(alone)["output"]);
        }
    }
}

TEST_P(Diagnosis, NanIsTracedToItsOperationOrItsArgument) {
    const auto division = bugRun("zero_by_zero", 1, 32, {counting(32), counting(32)});
    EXPECT_THAT(codesIn(diagnosisOf({}, division)), ElementsAre());
    const auto made = diagnosisOf({"--nan", "--watch", "x"}, division);
    ASSERT_THAT(codesIn(made), ElementsAre("first-nan"));
    EXPECT_THAT(made["findings"][0]["message"], HasSubstr("It computes 0 / 0."));
    EXPECT_EQ(made["values"]["x"][0]["value"], "0");

    const auto input = bufferOf<float>(32, [](std::size_t index) { return index == 5 ? NAN : 1; });
    const auto loaded = diagnosisOf({"--nan"}, bugRun("doubled", 1, 32, {input, counting(32)}));
    EXPECT_EQ(loaded["stop"]["line"], markedLine(bugsSource, "load-nan"));
    EXPECT_THAT(loaded["findings"][0]["message"], testing::AllOf(HasSubstr("at byte 20 of"), HasSubstr("argument 1")));

    // These bits are a NaN that no GPU makes, as memory that was filled with -1 holds.
    const auto stale = bufferOf<std::int16_t>(32, [](std::size_t index) { return index == 5 ? -1 : 0; });
    auto widening = bugRun("widened", 1, 32, {stale, counting(32)});
    widening.debugOption = "-lineinfo";
    const auto widened = diagnosisOf({"--nan"}, widening);
    EXPECT_THAT(widened["findings"][0]["message"], testing::AllOf(HasSubstr("at byte 10 of"), HasSubstr("argument 1")));

    const auto masked = diagnosisOf({"--nan"}, softmaxRun());
    EXPECT_EQ(masked["stop"]["block"], json({1, 0, 0}));
    EXPECT_EQ(masked["stop"]["thread"], json({5, 0, 0}));
    EXPECT_THAT(masked["findings"][0]["message"], HasSubstr("-inf - (-inf)"));
}

TEST_P(Diagnosis, SecondRunHasTheSameFindingFromItsCachedRebuild) {
    const auto cache = freshFolder();
    const auto own = qgetenv("XDG_CACHE_HOME");
    qputenv("XDG_CACHE_HOME", cache.toUtf8());
    const auto restore = qScopeGuard([&] { qputenv("XDG_CACHE_HOME", own); });
    const auto run = bugRun("shared_tile", 1, 32, {counting(64)});
    const auto first = diagnosisOf({}, run);
    ASSERT_THAT(codesIn(first), ElementsAre("out-of-bounds"));
    // Only the finished module is left in the cache. A rebuild would put its steps back.
    const QDir entries(cache + "/warpglass/probes");
    for (const auto& name : entries.entryList(QDir::Files)) {
        if (!readFile(entries.filePath(name)).contains("With checks"))
            QFile::remove(entries.filePath(name));
    }
    EXPECT_EQ(diagnosisOf({}, run)["findings"], first["findings"]);
    EXPECT_EQ(QDir(entries.path()).entryList(QDir::Files).size(), 1);
}

TEST_P(Diagnosis, SavedRecordingOpensAtTheBadOperation) {
    const auto file = freshFolder().toStdString() + "/bug.wgrec";
    const auto report = diagnosisOf({"--out", file}, overrun());
    const auto allocatedAt = report["findings"][0]["allocatedAt"];
    EXPECT_THAT(allocatedAt[0]["function"], testing::EndsWith("allocate"));
    EXPECT_EQ(allocatedAt[1]["line"], markedLine("tests/programs/kernel_host.cpp", "allocate"));
    const auto replayed = reportOf({"replay", file, "--watch", "i"});
    EXPECT_EQ(replayed["stop"], report["stop"]);
    EXPECT_EQ(replayed["values"]["i"][0]["value"], "64");
    EXPECT_THAT(codesIn(replayed), ElementsAre("out-of-bounds"));
    EXPECT_EQ(runCli(diagnoseCommand({"--fail"}, overrun())).status, 3);
}

TEST_P(Diagnosis, BugOnARemoteTargetIsFoundAndRecordedThere) {
    const Sshd sshd;
    auto options = sshd.flags();
    options.insert(options.end(), {"--watch", "i"});
    const auto report = diagnosisOf(options, overrun());
    EXPECT_THAT(codesIn(report), ElementsAre("out-of-bounds"));
    EXPECT_EQ(report["values"]["i"][0]["value"], "64");
    EXPECT_EQ(sshd.logins(), 1);
}

TEST_P(Diagnosis, BugInAChildNamesItsRankAndEndsTheOthers) {
    const auto marker = freshFolder() + "/sleeper";
    auto command = diagnoseCommand({}, overrun());
    command.insert(std::ranges::find(command, "--") + 1,
                   {"sh", "-c", R"(setsid sleep 600 & echo $! >"$0"; RANK=3 "$@"; wait)", marker.toStdString()});
    command.insert(command.begin() + 1, {"--watch", "i", "--json"});
    const auto report = json::parse(runCli(command).output);
    EXPECT_EQ(report["values"]["i"][0]["value"], "64");
    const auto& finding = report["findings"][0];
    EXPECT_THAT(finding["message"],
                HasSubstr(concat("The process is ", finding["process"].get<int>(), ", of rank 3.")));
    const auto status = "/proc/" + readFile(marker).trimmed() + "/cmdline";
    waitUntil("the other child to end", [&] {
        QFile file(status);
        return !file.open(QIODevice::ReadOnly) || file.readAll().isEmpty();
    });
}

TEST_P(Diagnosis, BugInAChildWithNoRankIsRecordedInThatChild) {
    auto command = diagnoseCommand({"--watch", "count", "--json"}, overrun());
    // The same command runs twice, and only its second run has a count that is too large.
    command.pop_back();
    command.insert(std::ranges::find(command, "--") + 1, {"sh", "-c", R"("$@" 63; "$@" 65; exit)", "sh"});
    EXPECT_EQ(json::parse(runCli(command).output)["values"]["count"][0]["value"], "65");
}

TEST_P(Diagnosis, LaunchersScriptIsAProgramLikeAnyOther) {
    const auto script = writeFile(freshFolder() + "/launcher", "#!/bin/sh\nRANK=1 \"$@\"\nexit\n");
    QFile::setPermissions(script, QFile::ReadOwner | QFile::ExeOwner);
    auto command = diagnoseCommand({"--watch", "i", "--json"}, overrun());
    command.insert(std::ranges::find(command, "--") + 1, script.toStdString());
    EXPECT_EQ(json::parse(runCli(command).output)["values"]["i"][0]["value"], "64");
}

TEST(Launchers, AreToldTheNameThatWasTypedAsMpirunActsOnIt) {
    EXPECT_EQ(json::parse(runCli({"diagnose", "--json", "--", "sh", "-c", "echo $0"}).output)["output"], "sh\n");
}

TEST_P(Diagnosis, PythonKeepsItsOwnStartUpModuleAndNumbaKeepsItsLines) {
    const auto folder = freshFolder();
    QDir(folder).mkdir("numba");
    writeFile(folder + "/sitecustomize.py", "print('own start')\n");
    writeFile(folder + "/numba/cuda.py", "def jit(**options):\n    print(options)\n");
    const auto report =
        reportOf({"diagnose", "--env", "PYTHONPATH=" + folder.toStdString(), "--", "python3", "-S", "-c",
                  "import sitecustomize; from numba import cuda; cuda.jit(cache=True); cuda.jit(debug=True)"},
                 0, "", {"unchecked", "checkNotes"});
    EXPECT_EQ(report["output"], "own start\n{'lineinfo': True}\n{'debug': True}\n");
}

TEST_P(Diagnosis, ProgramThatNeedsPyTorchsPoolHasItAndItsInputInEveryLaterRun) {
    const auto reportWith = [this](Words options) {
        options.emplace_back("--json");
        auto command = diagnoseCommand(std::move(options), overrun());
        command.insert(std::ranges::find(command, "--") + 1,
                       {"sh", "-c", concat(R"sh([ "$(cat)" = go ] || exit 2; )sh", needsPool), "sh"});
        return json::parse(runCli(command, "go").output);
    };
    const auto report = reportWith({"--watch", "i"});
    EXPECT_THAT(codesIn(report), ElementsAre("out-of-bounds"));
    EXPECT_THAT(report["checkNotes"][0], HasSubstr("run again"));
    EXPECT_EQ(report["values"]["i"][0]["value"], "64");
    EXPECT_THAT(report["output"], testing::Not(HasSubstr("cudaMallocAsync")));

    // The user's own choice stays, even if the program fails with it.
    EXPECT_EQ(reportWith({"--env", "PYTORCH_CUDA_ALLOC_CONF=backend:cudaMallocAsync"})["exitCode"], 1);
}

TEST_P(Diagnosis, WindowFindsTheBugAndOpensItsRecording) {
    Window window;
    auto launch = launchOf(overrun());
    launch.records = false;
    launch.args.insert(launch.args.begin(), {"-c", needsPool, "sh", std::exchange(launch.program, "/bin/sh")});
    configure(window, launch);
    window.main().profile().edit([](client::Settings& settings) { settings.configuration().warpWatch = {"i"}; });
    findTheBug(window);
    EXPECT_EQ(window.markedLine(), markedLine(bugsSource, "past-the-end"));
    EXPECT_EQ(window.valueOf("locals", "i"), "64");
    EXPECT_THAT(window.banner(ui::Banners::Topic::Finding).toStdString(), HasSubstr("past the end"));
    window.screenshot("find-the-bug");
}

TEST_P(Diagnosis, RecordingListsTheAddressesOfTheWholeWarp) {
    Window window;
    configure(window, launchOf(bugRun("past_the_end", 1, 32, {counting(20), "22"})));
    findTheBug(window);
    const auto lanes = window.session().lastStop().fault.value().lanes;
    ASSERT_EQ(lanes.size(), 23U);
    for (const auto& lane : lanes) {
        EXPECT_EQ(lane.isBad, lane.thread.x >= 20);
        EXPECT_EQ(lane.remark, concat("at byte ", 4 * lane.thread.x, " of an allocation of 80 bytes"));
    }
    window.screenshot("find-the-bug-lanes");
}

TEST_P(Diagnosis, WindowGoesFromAFaultToItsCauseInOneClick) {
    Window window;
    const auto launch = launchOf(bugRun("through_a_struct", 1, 32, {"0,32", counting(64)}));
    configure(window, launch);
    const auto says = [&](const char* text) {
        return window.session().state() == client::SessionState::Stopped &&
               window.banner(ui::Banners::Topic::Finding).contains(text);
    };
    window.press(Qt::Key_F5);
    waitUntil("the fault", [&] { return says("null pointer"); });
    EXPECT_FALSE(says("That was in launch 1"));
    window.takeOffer("Find the Bug");
    waitUntil("the cause", [&] { return says("That was in launch 1"); });
    window.settle();
    EXPECT_EQ(window.markedLine(), markedLine(bugsSource, "struct"));
}

TEST_P(Diagnosis, WindowOpensARaceAtItsSecondAccess) {
    Window window;
    auto launch = launchOf(bugRun("reversed", 2, 64, {counting(64)}));
    launch.records = false;
    configure(window, launch);
    findTheBug(window);
    EXPECT_EQ(window.markedLine(), markedLine(bugsSource, "reverse"));
    EXPECT_THAT(window.banner(ui::Banners::Topic::Finding).toStdString(), HasSubstr("Put __syncthreads() between"));
    window.screenshot("find-the-race");
}

TEST_P(Diagnosis, WindowOpensAPausedHangInTheBlockThatHangs) {
    const auto* source = "tests/programs/recorded.cu";
    Window window;
    auto launch = launchOf({source, "wait", 2, 64, {bufferOf<int>(2)}});
    launch.records = false;
    configure(window, launch);
    const auto isStopped = [&] { return window.session().state() == client::SessionState::Stopped; };
    // A launch counts as stuck after 2 s, and a busy machine may start it late.
    for (int seconds = 4; seconds < 100 && !isStopped(); seconds *= 2) {
        window.press(Qt::CTRL | Qt::Key_F5);
        QTest::qWait(1000 * seconds);
        window.press(Qt::CTRL | Qt::Key_F6);
        waitUntil("the recording",
                  [&] { return isStopped() || window.banner(ui::Banners::Topic::Finding).contains("not stuck"); });
    }
    window.settle();
    EXPECT_EQ(window.session().focus().gpu.value().block, (BlockIdx{1, 0, 0}));
    EXPECT_EQ(window.markedLine(), markedLine(source, "spin"));
    window.screenshot("find-the-spin");
}

INSTANTIATE_TEST_SUITE_P(Gpu, Diagnosis,
                         testing::Values(Recorder::Live, Recorder::LiveThroughCupti, Recorder::Simulated),
                         nameOfRecorder);

} // namespace warpglass::test
