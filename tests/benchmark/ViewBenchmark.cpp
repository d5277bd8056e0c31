#include "benchmark/BareGdb.h"
#include "benchmark/Benchmarks.h"
#include "client/Strings.h"
#include "support/Views.h"
#include "widgets/WarpMapView.h"

#include <QAbstractEventDispatcher>
#include <QScrollBar>

namespace warpglass::test {
namespace {

/// The longest that the thread has gone without waiting for events, while this lives.
class StallMeter : public QObject {
public:
    StallMeter() {
        const auto* dispatcher = QAbstractEventDispatcher::instance();
        connect(dispatcher, &QAbstractEventDispatcher::awake, this, [this] { take(true); });
        connect(dispatcher, &QAbstractEventDispatcher::aboutToBlock, this, [this] { take(false); });
    }

    double longest() const { return m_longest; }

private:
    void take(bool isBusy) {
        if (m_timer.isValid())
            m_longest = std::max(m_longest, static_cast<double>(m_timer.nsecsElapsed()) / 1e6);
        isBusy ? m_timer.start() : m_timer.invalidate();
    }

    QElapsedTimer m_timer;
    double m_longest = 0;
};

void printFrames(const char* what, std::vector<double> frames) {
    std::ranges::sort(frames);
    std::printf("%s: a frame %.1f ms, at most %.1f\n", what, frames[frames.size() / 2], frames.back());
}

std::vector<double> scrollThrough(ui::WarpMapView& map) {
    constexpr int steps = 200;
    std::vector<double> frames;
    for (int step = 0; step <= steps; ++step) {
        frames.push_back(timed([&] {
            map.verticalScrollBar()->setValue(map.verticalScrollBar()->maximum() * step / steps);
            map.viewport()->repaint();
        }));
    }
    return frames;
}

/// From the stop's event until every panel on screen is filled.
double timeStop(Window& window, const std::function<void()>& start) {
    QElapsedTimer sinceStop;
    const auto connection =
        QObject::connect(&window.session(), &client::DebugSession::stopped, [&] { sinceStop.start(); });
    const StallMeter stalls;
    start();
    window.settle();
    window.main().repaint();
    QObject::disconnect(connection);
    const auto count = window.find<ui::WarpMapView>()->count();
    std::printf("  %zu warps of a %s in %lld ms; longest stall %.0f ms\n", count,
                !window.session().capabilities().runsProgram ? "dump" : "live stop", sinceStop.elapsed(),
                stalls.longest());
    return static_cast<double>(sinceStop.elapsed());
}

void measureDump(int rounds) {
    Window window;
    window.main().profile().edit([](client::Settings& settings) { settings.sourceFolders = {projectFile("samples")}; });
    reveal(window, Qt::Key_W);
    for (int round = 0; round < rounds; ++round)
        timeStop(window, [&] { window.main().openFromCommandLine({qt(sampleDump("big_grid_full_gpu"))}); });
    printFrames("Scrolling the map", scrollThrough(*window.find<ui::WarpMapView>()));
    window.click("warpStrips");
    printFrames("Scrolling it without lanes", scrollThrough(*window.find<ui::WarpMapView>()));
    const StallMeter stalls;
    window.press(Qt::CTRL | Qt::Key_F11);
    for (const auto panel : {Qt::Key_R, Qt::Key_U, Qt::Key_M})
        reveal(window, panel);
    std::printf("Opening the other views: longest stall %.0f ms; peak memory %s\n", stalls.longest(),
                peakMemory().c_str());
}

void measureBare(Results& results) {
    BareGdb gdb(builtSample("big_grid"), "");
    gdb.run({"-break-insert -f big_grid.cu:22"});
    gdb.move("-exec-run");
    QStringList commands;
    for (int sm = 0; sm < 132; ++sm)
        commands.append(QString("-cuda-info-warps sm %1").arg(sm));
    results.addBare("all warps", timed([&] { gdb.run(commands); }));
    const QString dump =
        R"mi(-interpreter-exec console "dump binary value %1/x *(@global char*)(unsigned long)x@67108864")mi";
    const QStringList reading{"-gdb-set max-value-size unlimited", dump.arg(freshFolder())};
    results.addBare("16,777,216 floats", timed([&] { gdb.run(reading); }));
}

void measureLive(Results& results, bool isLast) {
    Window window;
    window.configure(builtSample("big_grid"));
    window.session().breakpoints().add({.file = "big_grid.cu", .line = 22});
    reveal(window, Qt::Key_W);
    results.addOurs("all warps", timeStop(window, [&] { window.press(Qt::Key_F5); }));
    reveal(window, Qt::Key_A);
    window.choose("arrayMode", 2);
    window.fill("arrayShape", "16777216");
    window.fill("arrayExpression", "x");
    const StallMeter stalls;
    results.addOurs("16,777,216 floats", timed([&] {
                        window.press(Qt::Key_Return);
                        awaitArray(window);
                        window.main().repaint();
                    }));
    if (window.valueOf("arrayFigures", "Max") != "999")
        throw std::runtime_error("the array is wrong");
    if (!isLast)
        return;
    for (const char* mode : {"Plot", "Table", "Image"}) {
        chooseText(window, "arrayMode", mode);
        awaitArray(window);
    }
    std::printf("The array in each view: longest stall %.0f ms; peak memory %s\n", stalls.longest(),
                peakMemory().c_str());
    for (const auto& [mode, view] : {std::pair("Image", "arrayMap"), {"Heat map", "arrayMap"}, {"Plot", "plot"}}) {
        chooseText(window, "arrayMode", mode);
        window.screenshot(QString("array-large-") + mode[0]);
        printFrames(mode, timedFrames(*window.find<QWidget>(view), 12, {Qt::Key_Right, Qt::Key_Left}));
    }
}

} // namespace

void benchmarkViews(int rounds) {
    measureDump(rounds);
    Results results;
    for (int round = 0; round < rounds && hasGpu(); ++round) {
        measureBare(results);
        measureLive(results, round + 1 == rounds);
    }
    if (hasGpu())
        results.print("bare cuda-gdb reads", "Warpglass draws");
}

} // namespace warpglass::test
