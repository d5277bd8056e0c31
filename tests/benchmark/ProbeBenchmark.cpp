#include "base/Text.h"
#include "benchmark/BareGdb.h"
#include "benchmark/Benchmarks.h"
#include "panels/CapturePage.h"
#include "support/Driver.h"
#include "support/Window.h"
#include "widgets/HeatMapView.h"
#include "widgets/SourceView.h"

namespace warpglass::test {
namespace {

/// The whole command, with nothing in the cache of rebuilds.
double timedCommand(std::vector<std::string> words, std::string_view expected) {
    qputenv("XDG_CACHE_HOME", freshFolder().toLocal8Bit());
    words.insert(words.begin(), {"run", "--json"});
    words.insert(words.end(), {"--", builtSample("big_grid")});
    CliResult result;
    const auto time = timed([&] { result = runCli(words); });
    if (result.status != 0 || !contains(result.output, expected))
        throw std::runtime_error("a wrong report: " + result.output + result.errors);
    return time;
}

double bareRun(const QString& condition) {
    return timed([&] {
        BareGdb gdb(builtSample("big_grid"), "");
        if (condition.isEmpty())
            return gdb.runUntil("exited-normally");
        gdb.run({"-break-insert -f big_grid.cu:22", "-break-condition --force 1 " + condition});
        gdb.move("-exec-run");
    });
}

void measureHeatMap() {
    Window window;
    window.configure(builtSample("big_grid"));
    window.source()->goToLine(22);
    window.press(Qt::CTRL | Qt::SHIFT | Qt::Key_C);
    window.fill("expressions", "v");
    const auto shown = timed([&] {
        window.press(Qt::Key_Return);
        waitUntil("the heat map", [&] { return window.find<ui::CapturePage>()->isReady(); });
    });
    window.settle();
    window.screenshot("capture-full-grid");
    auto* view = window.find<ui::HeatMapView>();
    const auto frames = timedFrames(*view, 10, {Qt::Key_Right, Qt::Key_Down, Qt::Key_Left});
    std::printf(
        "In the window: heat map after %.0f ms; a frame of panning or zooming %.1f ms, at most %.1f; peak memory %s\n",
        shown, frames[frames.size() / 2], frames.back(), peakMemory().c_str());
}

} // namespace

void benchmarkProbes(int rounds, int baselineBlock) {
    measureHeatMap();
    Results results;
    const auto npy = (freshFolder() + "/v.npy").toStdString();
    const auto reach = [](const std::string& condition, std::string_view i) {
        return timedCommand({"--break", "big_grid.cu:22 if " + condition, "--watch", "i"}, i);
    };
    for (int round = 0; round < rounds; ++round) {
        const auto idle = bareRun("");
        const auto add = [&](const std::string& name, double time) {
            results.addBare(name, idle);
            results.addOurs(name, time);
        };
        add("block 60,000, thread 77", reach("blockIdx.x==60000 && threadIdx.x==77", "15360077"));
        add("i == 16000123", reach("i == 16000123", "16000123"));
        add("capture of v in 16,777,216 threads",
            timedCommand({"--capture", "big_grid.cu:22 v", "--out", npy}, "\"reached\":16777216"));
    }
    results.print("cuda-gdb, no breakpoint", "warpglass-cli");
    std::printf("cuda-gdb's own condition, block %d, thread 77, once: %.0f ms\n", baselineBlock,
                bareRun(QString("blockIdx.x==%1 && threadIdx.x==77").arg(baselineBlock)));
}

} // namespace warpglass::test
