#include "base/Text.h"
#include "benchmark/BareGdb.h"
#include "benchmark/Benchmarks.h"
#include "support/Driver.h"
#include "support/Window.h"
#include "widgets/TimelineView.h"

#include <QLocale>

namespace warpglass::test {
namespace {

void configure(Window& window, const client::Configuration& configuration) {
    window.main().profile().edit([&](client::Settings& settings) { settings.configuration() = configuration; });
    window.settle();
}

/// cuda-gdb's time to its stop is in both, so the difference is the report's.
void measureFault(Results& results) {
    const std::string name = "start to a fault's report";
    std::unique_ptr<BareGdb> gdb;
    results.addBare(name, timed([&] {
                        gdb = std::make_unique<BareGdb>(builtSample("cut_pointer"), "");
                        gdb->runUntil("CUDA_EXCEPTION");
                    }));
    gdb.reset();
    Window window;
    configure(window, {.launch = {builtSample("cut_pointer")}});
    results.addOurs(name, timed([&] { window.pressAndSettle(Qt::Key_F5); }));
    if (window.model("faultLanes").rowCount() != 32)
        throw std::runtime_error("the fault has no report");
}

/// A dump needs no GPU, and cuda-gdb has read none of its warps before.
void measureGrouping(bool isLive) {
    Window window;
    if (isLive) {
        configure(window, {.launch = {builtSample("big_grid")}, .breakpoints = {{.file = "big_grid.cu", .line = 22}}});
        window.press(Qt::Key_F5);
    } else {
        window.main().openFromCommandLine({QString::fromStdString(sampleDump("big_grid_full_gpu"))});
    }
    window.settle();
    const auto time = timed([&] { window.pressAndSettle(Qt::ALT | Qt::SHIFT | Qt::Key_H); });
    const auto& groups = window.model("threadGroups");
    int threads = 0;
    for (int row = 0; row < groups.rowCount(); ++row)
        threads += QLocale().toInt(groups.index(row, 1).data().toString());
    window.screenshot("threads-full-gpu");
    std::printf("Grouping %d threads of a %s: %.0f ms\n", threads, isLive ? "live stop" : "dump", time);
}

void measureTimeline() {
    Window window;
    configure(window, {.launch = {testProgram("many_launches"), {"100000"}}});
    std::size_t count = 0;
    QObject::connect(&window.session(), &client::DebugSession::activitiesReported,
                     [&](const auto& more) { count += more.size(); });
    const auto traced = timed([&] { window.pressAndSettle(Qt::CTRL | Qt::Key_T); });
    window.screenshot("timeline-many");
    auto* view = window.find<ui::TimelineView>();
    const auto frames = timedFrames(*view, 14, {Qt::Key_Right, Qt::Key_Right, Qt::Key_Left});
    std::printf("A timeline of %zu entries: traced in %.0f ms; a frame of panning or zooming %.1f ms, at most %.1f\n",
                count, traced, frames[frames.size() / 2], frames.back());
}

} // namespace

void benchmarkTroubles(int rounds) {
    measureGrouping(hasGpu());
    if (!hasGpu())
        return;
    measureTimeline();
    Results results;
    for (int round = 0; round < rounds; ++round)
        measureFault(results);
    results.print("bare cuda-gdb", "Warpglass");
}

} // namespace warpglass::test
