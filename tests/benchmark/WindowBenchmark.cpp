#include "benchmark/BareGdb.h"
#include "benchmark/Benchmarks.h"
#include "client/Strings.h"
#include "panels/WarpWatchPanel.h"
#include "support/Window.h"

#include <QCoreApplication>
#include <QScopeGuard>

namespace warpglass::test {
namespace {

struct Workload {
    std::string title;
    QString sample;
    QString arguments;
    int line = 0;
    QString condition;
    int block = 0;
};

const std::vector<std::string> fourColumns{"i", "v", "p.lo", "y[i]"};

QStringList laneCommands(int block, int firstThread, int count, const std::vector<std::string>& expressions) {
    QStringList commands;
    for (int thread = firstThread; thread < firstThread + count; ++thread) {
        commands << QString("-cuda-focus-switch block %1,0,0 thread %2,0,0").arg(block).arg(thread);
        for (const auto& expression : expressions)
            commands << "-data-evaluate-expression " + qt(expression);
    }
    return commands << QString("-cuda-focus-switch block %1,0,0 thread 77,0,0").arg(block);
}

std::unique_ptr<BareGdb> bareAtFirstStop(const Workload& workload, Results& results) {
    std::unique_ptr<BareGdb> gdb;
    results.addBare("start to first stop, " + workload.title, timed([&] {
                        gdb = std::make_unique<BareGdb>(builtSample(workload.sample), workload.arguments);
                        gdb->run({QString("-break-insert -f %1.cu:%2").arg(workload.sample).arg(workload.line),
                                  "-break-condition --force 1 " + workload.condition});
                        gdb->move("-exec-run");
                    }));
    return gdb;
}

/// Includes the painting.
void settle(Window& window) {
    window.settle();
    QCoreApplication::processEvents();
    if (!window.session().focus().gpu || !window.main().findChild<ui::WarpWatchPanel*>()->isComplete())
        throw std::runtime_error("the window did not stop on the GPU and fill Warp Watch");
}

void windowToFirstStop(Window& window, const Workload& workload, Results& results) {
    window.main().profile().edit([&](client::Settings& settings) {
        settings.configuration() = {
            .launch = {builtSample(workload.sample), *splitArguments(workload.arguments.toStdString())},
            .breakpoints = {{.file = workload.sample.toStdString() + ".cu",
                             .line = workload.line,
                             .condition = workload.condition.toStdString()}},
            .watches = {"threadIdx", "blockIdx.x * blockDim.x"},
            .warpWatch = {"threadIdx.x"}};
    });
    window.settle();
    results.addOurs("start to first stop, " + workload.title, timed([&] {
                        window.press(Qt::Key_F5);
                        settle(window);
                    }));
}

void measureWarpAndSteps(const Workload& workload, Results& results) {
    const auto lanes = "Warp Watch, 32 lanes x 4, " + workload.title;
    const auto stepName = [&](int step) {
        return "step over line " + std::to_string(workload.line + step) + ", " + workload.title;
    };
    constexpr int steps = 2;
    if (const auto gdb = bareAtFirstStop(workload, results)) {
        results.addBare(lanes, timed([&] { gdb->run(laneCommands(workload.block, 64, 32, fourColumns)); }));
        for (int step = 0; step < steps; ++step)
            results.addBare(stepName(step), timed([&] { gdb->move("-exec-next"); }));
    }

    Window window;
    windowToFirstStop(window, workload, results);
    results.addOurs(lanes, timed([&] {
                        window.main().profile().edit(
                            [](client::Settings& settings) { settings.configuration().warpWatch = fourColumns; });
                        settle(window);
                    }));
    for (int step = 0; step < steps; ++step) {
        results.addOurs(stepName(step), timed([&] {
                            window.press(Qt::Key_F10);
                            settle(window);
                        }));
    }
}

void measureBlock(Results& results) {
    const Workload workload{"1,024-thread blocks",
                            "block_sum",
                            "",
                            markedLine("samples/block_sum.cu", "load"),
                            "blockIdx.x==1 && threadIdx.x==77",
                            1};
    const std::string first = "one expression over a block, first rows";
    const std::string all = "one expression over a block, all 1,024";
    if (const auto gdb = bareAtFirstStop(workload, results)) {
        const double warp = timed([&] { gdb->run(laneCommands(1, 0, 32, {"mine"})); });
        results.addBare(first, warp);
        results.addBare(all, warp + timed([&] { gdb->run(laneCommands(1, 32, 992, {"mine"})); }));
    }

    Window window;
    windowToFirstStop(window, workload, results);
    const auto& lanes = window.model("lanes");
    const auto shows = [&](int thread) {
        return lanes.index(thread, ui::LaneModel::FirstExpression).data() == QString::number(3 * (1024 + thread));
    };
    const double firstRows = timed([&] {
        window.main().profile().edit([](client::Settings& settings) {
            settings.configuration().warpWatch = {"mine"};
            settings.layout.warpWatchScope = LaneScope::Block;
        });
        waitUntil("the first rows", [&] { return shows(77); });
    });
    results.addOurs(first, firstRows);
    results.addOurs(all, firstRows + timed([&] { settle(window); }));
    if (!shows(0) || !shows(1023))
        throw std::runtime_error("Warp Watch shows wrong values");
}

/// A line that holds each direction back by 50 ms.
client::Target farTarget() {
    return {.name = "far", .prefix = {testProgram("slow-line"), "50"}, .cudaGdb = cudaGdbUnderTest()};
}

/// The steps that `WindowStopsInOneThreadAndStepsIntoTheDivergentBranch` recorded. They need no GPU, and with
/// cuda-gdb's uneven times gone, what is left is the line's share.
void measureReplayedDistance(bool delayed, Results& results) {
    const auto realCudaGdb = qgetenv("WARPGLASS_TEST_CUDA_GDB");
    const auto restore = qScopeGuard([&] { qputenv("WARPGLASS_TEST_CUDA_GDB", realCudaGdb); });
    qputenv("WARPGLASS_TEST_CUDA_GDB", testProgram("replay-gdb").c_str());
    qputenv("WARPGLASS_REPLAY",
            projectFile("tests/recordings/WindowStopsInOneThreadAndStepsIntoTheDivergentBranch.mi.xz").c_str());
    Window window;
    window.main().profile().edit([&](client::Settings& settings) {
        settings.targets = {farTarget()};
        settings.sourceFolders = {projectFile("samples")};
        settings.configuration() = {
            .launch = {testProgram("replay-gdb"), {"200"}},
            .breakpoints = {{.file = projectFile("samples/big_grid.cu"),
                             .line = 22,
                             .threads = {.block = {Range{100, 100}}, .thread = {Range{77, 77}}}}},
            .watches = {"tile[threadIdx.x]", "x,100"},
            .warpWatch = {"i", "v", "r", "p.hi"},
            .target = delayed ? "far" : ""};
    });
    window.press(Qt::Key_F5);
    settle(window);
    using Key = QKeyCombination;
    for (const auto& [name, key] : {std::pair("into a call", Key(Qt::Key_F11)),
                                    {"out of it", Qt::SHIFT | Qt::Key_F11},
                                    {"over a line", Key(Qt::Key_F10)}}) {
        results.add(delayed, std::string("a replayed step, ") + name, timed([&, pressed = key] {
                        window.press(pressed);
                        settle(window);
                    }));
    }
    if (window.valueOf("locals", "v") != "338.5" || window.laneCell(13, "i") != "25677")
        throw std::runtime_error("the replay has left its recording");
}

/// The same work with the agent here, and far.
void measureDistance(bool delayed, Results& results) {
    const auto add = [&](const std::string& name, const std::function<void()>& work) {
        results.add(delayed, name, timed(work));
    };
    Window window;
    window.main().profile().edit([&](client::Settings& settings) {
        settings.targets = {farTarget()};
        settings.configuration() = {.launch = {builtSample("block_sum")},
                                    .breakpoints = {{.file = "block_sum.cu",
                                                     .line = markedLine("samples/block_sum.cu", "load") - 2,
                                                     .condition = "blockIdx.x==1 && threadIdx.x==77"}},
                                    .watches = {"threadIdx", "blockIdx.x * blockDim.x"},
                                    .target = delayed ? "far" : ""};
    });
    const auto pressed = [&](Qt::Key key) {
        window.press(key);
        settle(window);
    };
    pressed(Qt::Key_F5);
    // The first step is slow and uneven in cuda-gdb itself.
    pressed(Qt::Key_F10);
    add("a step, with every panel", [&] { pressed(Qt::Key_F10); });
    add("one expression over a block, all 1,024", [&] {
        window.main().profile().edit([](client::Settings& settings) {
            settings.configuration().warpWatch = {"threadIdx.x"};
            settings.layout.warpWatchScope = LaneScope::Block;
        });
        settle(window);
    });
}

} // namespace

void benchmarkWindow(int rounds) {
    Results results;
    for (int round = 0; round < rounds; ++round) {
        measureWarpAndSteps({"2 blocks", "big_grid", "2", 21, "blockIdx.x==1 && threadIdx.x==77", 1}, results);
        measureWarpAndSteps({"full GPU", "big_grid", "65536", 21, "blockIdx.x==100 && threadIdx.x==77", 100}, results);
        measureBlock(results);
    }
    results.print("bare cuda-gdb", "Warpglass");
}

void benchmarkRemote(int rounds) {
    Results results;
    for (int round = 0; round < rounds; ++round) {
        for (const bool delayed : {false, true}) {
            measureReplayedDistance(delayed, results);
            if (hasGpu())
                measureDistance(delayed, results);
        }
    }
    results.print("local", "100 ms round trip");
}

} // namespace warpglass::test
