// Programs as users have them, built from the window and debugged in it.
#include "base/Text.h"
#include "gpu/Scenario.h"
#include "support/Python.h"
#include "support/Views.h"

#include <QPlainTextEdit>

namespace warpglass::test {
namespace {

std::string place(const QString& file, const char* mark, const std::string& condition = {}) {
    const auto path = "tests/programs/" + file;
    return concat(projectFile(path), ":", markedLine(path, mark), condition.empty() ? "" : " if ", condition);
}

void advance(Window& window, QKeyCombination key, const char* screenshot) {
    window.pressAndSettle(key);
    window.screenshot(screenshot);
}

void configure(Window& window, const Launch& launch, const std::vector<std::string>& places) {
    window.main().profile().edit([&](client::Settings& settings) {
        settings.configuration() = {.launch = launch};
        for (const auto& each : places)
            settings.configuration().breakpoints.push_back(*parseBreakpoint(each));
    });
}

std::string watched(Window& window, const QString& expression) {
    window.enter("addWatch", expression);
    window.settle();
    return window.valueOf("watches", expression).toStdString();
}

void expectCleanEnd(Window& window, const char* printed) {
    window.pressAndSettle(Qt::Key_F5);
    EXPECT_EQ(window.session().state(), client::SessionState::Idle);
    waitUntil("its output", [&] { return window.find<QPlainTextEdit>("terminal")->toPlainText().contains(printed); });
}

std::vector<std::string> findingsOf(Window& window) {
    std::vector<std::string> messages;
    for (const auto& finding : window.session().findings())
        messages.push_back(finding.message);
    return messages;
}

} // namespace

TEST_F(LiveGpu, CMakeProjectWithALibraryAndTemplatesInHeaders) {
    const auto folder = freshFolder().toStdString();
    Window window;
    configure(window,
              {.program = folder + "/orbits",
               .cwd = folder,
               .build = "cmake -DCMAKE_BUILD_TYPE=Debug " + joinArguments({projectFile("tests/programs/orbits")}) +
                        " && cmake --build . -j 3"},
              {place("orbits/include/vec.cuh", "scaled", "factor < 0 && at[0] == 700"),
               place("orbits/app/advance.cu", "move", "index == 900"), place("orbits/app/main.cu", "done")});
    advance(window, Qt::Key_F5, "orbits-header");
    EXPECT_EQ(window.valueOf("locals", "result"), "{at = {-350, -1, -2}}");
    // ptxas has given away one of its two registers.
    EXPECT_EQ(window.valueOf("locals", "this"), "optimized out");
    EXPECT_EQ(watched(window, "at[0]"), "optimized out");
    EXPECT_EQ(window.valueOf("locals", "factor"), "-0.5");
    advance(window, Qt::SHIFT | Qt::Key_F11, "orbits-out");
    EXPECT_EQ(window.valueOf("locals", "index"), "700");
    advance(window, Qt::Key_F5, "orbits-move");
    EXPECT_EQ(watched(window, "bodies[index].speed.at[0]"), "-450");
    advance(window, Qt::Key_F5, "orbits-host");
    EXPECT_EQ(watched(window, "onGpu[900].place.at[0]"), "675");
    expectCleanEnd(window, "cudaSuccess");
    EXPECT_THAT(findingsOf(window), testing::IsEmpty());
}

TEST_F(LiveGpu, ThrustCubCublasAndAGraph) {
    const auto folder = freshFolder().toStdString();
    Window window;
    configure(window,
              {.program = folder + "/pipeline",
               .cwd = folder,
               .build = "nvcc -g -G -arch=sm_75 -lcublas -o pipeline " +
                        joinArguments({projectFile("tests/programs/pipeline.cu")})},
              {place("pipeline.cu", "ramp", "index == 3000"), place("pipeline.cu", "clip", "i == 2001"),
               place("pipeline.cu", "done")});
    advance(window, Qt::Key_F5, "pipeline-functor");
    EXPECT_EQ(window.valueOf("locals", "height"), "750");
    advance(window, Qt::Key_F5, "pipeline-graph");
    EXPECT_EQ(watched(window, "values[i]"), "1000.5");
    reveal(window, Qt::Key_U);
    advance(window, Qt::Key_F5, "pipeline-host");
    EXPECT_EQ(window.valueOf("locals", "sum"), "size 1 {4094.5}");
    expectCleanEnd(window, "cudaSuccess");
    EXPECT_THAT(findingsOf(window), testing::IsEmpty());
}

TEST_F(LiveGpu, PythonScriptWithNumbaAndCuPy) {
    if (!pythonHas("numba") || !pythonHas("cupy"))
        return skipForWantOf("Numba and CuPy");
    Window window;
    runScript(window, "tests/programs/blur.py", place("blur.py", "call", "@blockIdx(1,1,0) && @threadIdx(4,1,0)"));
    window.screenshot("blur-call");
    EXPECT_EQ(window.valueOf("locals", "x"), "4");
    showArray(window, "image.data", "16x32");
    EXPECT_EQ(window.valueOf("arrayFigures", "Max"), "511");
    window.press(Qt::ALT | Qt::Key_0);
    advance(window, Qt::Key_F10, "blur-next");
    EXPECT_EQ(window.markedLine(), markedLine("tests/programs/blur.py", "call") + 1);
    expectCleanEnd(window, "308.0");
}

} // namespace warpglass::test
