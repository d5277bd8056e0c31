#include "base/Text.h"
#include "gpu/Scenario.h"
#include "models/CodeModel.h"
#include "support/CliReport.h"
#include "support/Driver.h"
#include "support/Python.h"
#include "support/Views.h"
#include "widgets/WarpMapView.h"

#include <QLabel>

namespace warpglass::test {
namespace {

using testing::HasSubstr;

void expectStopInScript(const QString& name) {
    const auto script = "samples/" + name + ".py";
    Window window;
    runScript(
        window, script,
        concat(projectFile(script), ":", markedLine(script, "store"), " if threadIdx.x == 13 && blockIdx.x == 1"));
    window.screenshot(name);
    EXPECT_EQ(window.markedLine(), markedLine(script, "store"));
    EXPECT_EQ(window.valueOf("locals", "v"), "231");
}

} // namespace

TEST_F(LiveGpu, DeviceVariablesAndThrustVectorsAreRightInHostCode) {
    Driver driver;
    driver.breakAt(concat("memory_tour.cu:", markedLine("samples/memory_tour.cu", "host")));
    driver.breakAt(concat("containers.cu:", markedLine("samples/containers.cu", "after")));
    driver.launch(builtSample("memory_tour"));
    EXPECT_EQ(driver.value("tickets"), "{10, 11, 12, 13, 14, 15, 16, 17}");
    EXPECT_EQ(driver.value("weights[1] + tickets[0]"), "10.25");
    EXPECT_EQ(driver.value("waves[1] + halves[3]"), "93.5");
    const auto block = driver.memory({.expression = "halves", .size = 4});
    EXPECT_EQ(block.place.value().space, MemorySpace::Global);
    EXPECT_EQ(block.bytes, std::string("\0\0\0\x38", 4));
    driver.assign("tickets[2]", "5");
    EXPECT_EQ(driver.children({"tickets", 0, 8}).at(2).value.text, "5");
    EXPECT_EQ(driver.memory({.expression = "tickets", .size = 1}).bytes, "\x0a");

    driver.launch(builtSample("containers"), {"10000000"});
    EXPECT_EQ(driver.value("onDevice"), "size 10000000 {0, 0.5, 1, 1.5, 2, 2.5, 3, 3.5, …}");
    EXPECT_EQ(driver.children({"onDevice", 9'998'900, 100}).at(99).value.text, "499.5");
    // Some drivers refuse the last part of a page.
    EXPECT_THAT(driver.value("onDevice[9999999]"), testing::AnyOf("499.5", HasSubstr("Cannot access memory")));
    driver.console("frame 0");
    EXPECT_EQ(driver.value("onDevice[1001] * 2"), "1");
}

TEST_F(LiveGpu, WindowShowsWarpsModulesProbeCodeAndArrays) {
    Window window;
    window.configure(builtSample("memory_tour"));
    window.session().breakpoints().add(
        *parseBreakpoint(concat("memory_tour.cu:", markedLine("samples/memory_tour.cu", "sum"), " if t == 40")));
    window.pressAndSettle(Qt::Key_F5);
    reveal(window, Qt::Key_W);
    window.fill("warpFilter", "breakpoint block 3");
    clickWarp(window, 0);
    EXPECT_EQ(window.session().focus().gpu->block, BlockIdx{3});
    window.fill("warpFilter", "");
    window.press(Qt::CTRL | Qt::Key_F11);
    reveal(window, Qt::Key_R);
    chooseText(window, "registerScope", "Warp");
    const auto& code = static_cast<const ui::CodeModel&>(window.model("code"));
    EXPECT_TRUE(code.instructionAt(code.rowOf(code.marks().current.value())).isProbe);
    EXPECT_FALSE(code.code().instructions.front().isProbe);
    EXPECT_EQ(window.model("registers").columnCount(), 32);
    window.screenshotInBothThemes("probe-code-live");

    reveal(window, Qt::Key_U);
    const auto& modules = window.model("modules");
    EXPECT_THAT(modules.index(0, 2, modules.index(0, 0, modules.index(0, 0))).data().toString().toStdString(),
                HasSubstr("with probes"));
    showArray(window, "waves", "32x48");
    for (const char* mode : {"Table", "Plot", "Heat map", "Image"}) {
        chooseText(window, "arrayMode", mode);
        awaitArray(window);
        EXPECT_EQ(window.valueOf("arrayFigures", "NaN"), "1");
        window.screenshot(QString("array-live-") + mode[0]);
    }
    window.pressAndSettle(Qt::ALT | Qt::Key_9);
    EXPECT_TRUE(window.model("grids").index(0, 0).data().toString().endsWith("clusters of (2,1,1)"));
}

TEST_F(LiveGpu, BreakpointHitsInALibraryThatPyTorchLoads) {
    if (!pythonHas("torch"))
        return skipForWantOf("PyTorch");
    Window window;
    runScript(window, "samples/with_torch.py", "plug_in.cu:12 if i == 131", {qt(builtSample("plug_in"))});
    EXPECT_EQ(window.valueOf("locals", "i"), "131");
    reveal(window, Qt::Key_U);
    window.screenshot("torch");
    const auto& modules = window.model("modules");
    const auto context = modules.index(0, 0, modules.index(0, 0));
    EXPECT_EQ(modules.index(0, 0, context).data(), "plug_in.cu");
    EXPECT_EQ(modules.index(modules.rowCount(context) - 1, 1, context).data(), "None");
}

TEST_F(LiveGpu, BreakpointHitsInACuPyKernel) {
    if (!pythonHas("cupy"))
        return skipForWantOf("CuPy");
    expectStopInScript("with_cupy");
}

TEST_F(LiveGpu, BreakpointHitsInANumbaKernel) {
    if (!pythonHas("numba"))
        return skipForWantOf("Numba");
    expectStopInScript("with_numba");
}

TEST_F(LiveGpu, KernelWithNoFileOffersItsDisassembly) {
    if (!pythonHas("cupy"))
        return skipForWantOf("CuPy");
    Window window;
    const auto* script = R"py(import cupy
source = 'extern "C" __global__ void lone(int* p) { *p = 1; }'
cupy.RawKernel(source, 'lone', options=('-G',))((1,), (1,), (cupy.zeros(1),))
cupy.cuda.runtime.deviceSynchronize())py";
    window.main().profile().edit([&](client::Settings& settings) {
        settings.configuration() = {.launch = {"python3", {"-c", script}}, .breakpoints = {*parseBreakpoint("lone")}};
    });
    window.pressAndSettle(Qt::Key_F5);
    window.takeOffer("Show the Disassembly");
    window.settle();
    window.screenshot("no-source");
    EXPECT_THAT(window.find<QLabel>("codeTitle")->text().toStdString(), testing::StartsWith("lone at "));
}

TEST_F(LiveGpu, LaunchersChildStopsAtAConditionOnTheGpu) {
    const auto script =
        executable(freshFolder() + "/run.sh", "#!/bin/sh\ncd \"$(dirname \"$0\")\"\n\"$@\"\necho done\n");
    const auto report = reportOf({"run", "--follow", "big_grid", "--break", "big_grid.cu:22 if i == 16000123",
                                  "--watch", "v", "--", script, builtSample("big_grid")});
    EXPECT_EQ(report["values"]["v"][0]["value"], "61.5");
    EXPECT_EQ(codesIn(report), Words());
}

TEST_F(LiveGpu, CommentedLaunchJsonStopsInAProgramThatLinksCublas) {
    const auto folder = freshFolder();
    writeFile(folder + "/.vscode/tasks.json",
              QString(R"({"tasks": [{"label": "nvcc", "command": "nvcc -g -G -arch=sm_75 -o app '%1' -lcublas"}]})")
                  .arg(qt(projectFile("tests/programs/with_cublas.cu")))
                  .toUtf8());
    const auto file = writeFile(folder + "/.vscode/launch.json", R"({"configurations": [ // as the extension writes it
        {"name": "CUDA C++: Launch", "type": "cuda-gdb", "program": "${workspaceFolder}/app", "preLaunchTask": "nvcc",}]})");
    const auto report = reportOf({"run", "--config", file.toStdString(), "--trust", "--break",
                                  "with_cublas.cu:5 if threadIdx.x == 3", "--watch", "x[3]"},
                                 0, "", {"config"});
    EXPECT_EQ(report["values"]["x[3]"][0]["value"], "8") << report;
}

TEST_F(LiveGpu, ProgramWithOnlyPtxStopsAndIsListed) {
    Driver driver;
    driver.breakAt("big_grid.cu:22");
    driver.launch(builtSample("big_grid_only_ptx"));
    EXPECT_EQ(driver.snapshot({.resources = true}).resources->devices.at(0).contexts.at(0).modules.at(0).debugLevel,
              DebugLevel::Full);
    driver.session().stop();
    driver.settle();
    EXPECT_FALSE(driver.ending().value().failure);
}

} // namespace warpglass::test
