#include "benchmark/Benchmarks.h"
#include "client/Strings.h"
#include "parsers/Parsers.h"
#include "support/Memory.h"
#include "support/Window.h"

#include <QCoreApplication>
#include <QProcess>
#include <QTimer>
#include <malloc.h>

namespace warpglass::test {
namespace {

std::string repeated(int count, const std::function<std::string(int)>& piece) {
    std::string text;
    for (int index = 0; index < count; ++index)
        text += piece(index);
    return text;
}

/// Of a source with so many kernels.
std::string compiled(int kernels, const QString& kind) {
    const auto folder = freshFolder();
    const auto source = repeated(kernels, [](int index) {
        return concat("__global__ void k", index,
                      "(float* x) { int i = threadIdx.x; float v = x[i]; x[i] = v + 1; }\n");
    });
    QProcess::execute(
        "nvcc", {"-G", "-arch=sm_90", kind, "-o", folder + "/out", writeFile(folder + "/big_grid.cu", source.c_str())});
    return readFile(folder + "/out").toStdString();
}

std::string inputFor(std::string_view parser, int times) {
    if (parser == "mi")
        return "^done,t={body=[" +
               repeated(8448 * times, [](int) { return R"({sm="1",warp="2",pc="0x7ffddb7ad7b0"},)"; }) + "{}]}";
    if (parser == "protocol") {
        const auto body = R"({"arguments":{"breakpoints":[)" +
                          repeated(1000 * times, [](int) { return R"({"file":"a.cu","line":1},)"; }) + "{}]}}";
        return concat("Content-Length: ", body.size(), "\r\n\r\n", body);
    }
    if (parser == "condition")
        return repeated(10 * times, [](int) { return "i == 7 || "; }) + "0";
    if (parser == "source")
        return "k1 + M2\n" + repeated(1000 * times, [](int index) {
                   return concat("#define M", index, " 1\nconstexpr int k", index, " = 2;\n");
               });
    if (parser == "configuration")
        return R"({"configurations": [)" +
               repeated(50 * times,
                        [](int index) {
                            return concat(R"({"name": "n)", index,
                                          R"(", "type": "cuda-gdb", "program": "${workspaceFolder}/a",}, // c)", "\n");
                        }) +
               "]}";
    return parser == "ptx" ? "i == 7\n" + compiled(100 * times, "-ptx")
                           : compiled(100 * times, parser == "elf" ? "-cubin" : "-fatbin");
}

qint64 kilobytesAddedBy(const std::function<void()>& work) {
    malloc_trim(0);
    writeFile("/proc/self/clear_refs", "5");
    const auto before = kilobytesOf(QCoreApplication::applicationPid(), "VmRSS");
    work();
    return kilobytesOf(QCoreApplication::applicationPid(), "VmHWM") - before;
}

void benchmarkFlood() {
    Window window;
    window.configure(testProgram("host_tour"), "flood");
    QElapsedTimer sinceTick;
    qint64 longest = 0;
    QTimer ticker;
    QObject::connect(&ticker, &QTimer::timeout, [&] { longest = std::max(longest, sinceTick.restart()); });
    sinceTick.start();
    ticker.start(1);
    double time = 0;
    const auto added = kilobytesAddedBy([&] { time = timed([&] { window.pressAndSettle(Qt::Key_F5); }); });
    std::printf("100 MB of output: %.0f ms, longest stall %lld ms, %lld kB more\n", time, longest, added);
}

} // namespace

void benchmarkScale(int rounds) {
    for (const auto& parser : parsers()) {
        // The part named `recordings` times the opening of large ones.
        if (parser.first == "recording")
            continue;
        for (const int times : {1, 10}) {
            const auto input = inputFor(parser.first, times);
            const auto feed = [&] { parser.second(input); };
            const auto added = kilobytesAddedBy(feed);
            std::vector<double> durations(static_cast<std::size_t>(rounds));
            std::ranges::generate(durations, [&] { return timed(feed); });
            std::ranges::sort(durations);
            std::printf("%-14s %9zu bytes %9.2f ms %7lld kB\n", parser.first.data(), input.size(),
                        durations[durations.size() / 2], added);
        }
    }
    benchmarkFlood();
}

} // namespace warpglass::test
