#include "gpu/Scenario.h"
#include "support/Window.h"
#include "widgets/SourceView.h"

namespace warpglass::test {
namespace {

/// A replay has no program whose sources could be listed, so there the source is opened from the File menu.
void openBigGrid(Window& window, const std::string& program, bool live) {
    window.main().profile().edit([](client::Settings& settings) { settings.sourceFolders = {projectFile("samples")}; });
    // Listing the sources takes a cuda-gdb of its own, whose traffic does not belong in the recording.
    const auto recording = qgetenv("WARPGLASS_RECORD_MI");
    window.configure(program, "200");
    QFile::remove(recording);
    if (!live) {
        window.press(Qt::CTRL | Qt::Key_O);
        window.answerFileDialog(qt(projectFile("samples/big_grid.cu")));
    }
}

} // namespace

TEST_P(Scenario, WindowStopsInOneThreadAndStepsIntoTheDivergentBranch) {
    Window window;
    // Behind a prefix the agent is a remote one, whose steps have their reads sent ahead.
    if (!isLive()) {
        window.main().profile().edit([](client::Settings& settings) {
            settings.targets = {{.name = "far", .prefix = {"env"}, .cudaGdb = cudaGdbUnderTest()}};
            settings.configuration().target = "far";
        });
    }
    openBigGrid(window, program("big_grid"), isLive());
    window.clickMargin(22);
    window.press(Qt::ALT | Qt::Key_F9);
    window.fill("blockX", "100");
    window.press(Qt::ALT | Qt::Key_T);
    window.type("77");
    window.screenshot("breakpoint-dialog");
    window.press(Qt::Key_Return);
    for (const char* column : {"i", "v", "r", "p.hi"})
        window.enter("addColumn", column);
    window.enter("addWatch", "tile[threadIdx.x]");
    window.enter("addWatch", "x,100");

    window.pressAndSettle(Qt::Key_F5);
    EXPECT_EQ(window.markedLine(), 22);
    EXPECT_EQ(window.source()->marks().at(22).marker, ui::Marker::OnGpu);
    EXPECT_EQ(window.valueOf("locals", "i"), "25677");
    EXPECT_EQ(window.valueOf("locals", "v"), "338.5");
    EXPECT_EQ(window.valueOf("watches", "tile[threadIdx.x]"), "677");
    for (int lane = 0; lane < 32; ++lane) {
        EXPECT_EQ(window.laneCell(lane, "i").toInt(), 25664 + lane);
        EXPECT_EQ(window.laneCell(lane, "v").toDouble(), (664 + lane) / 2.0);
    }
    window.screenshot("breakpoint");

    window.pressAndSettle(Qt::Key_F11);
    EXPECT_EQ(window.model("frames").rowCount(), 4) << "blend, saxpy, the heading of the launch's calls, and main";
    window.screenshot("callee");
    for (const auto key : {Qt::SHIFT | Qt::Key_F11, QKeyCombination(Qt::Key_F10), QKeyCombination(Qt::Key_F10)}) {
        window.pressAndSettle(key);
    }
    EXPECT_EQ(window.markedLine(), lineOf("big_grid", "odd"));
    EXPECT_THAT(window.stateText().toStdString(), testing::HasSubstr("warp 2 alone"));

    EXPECT_EQ(window.laneCell(13, "Line"), "26");
    EXPECT_NE(window.laneCell(12, "State"), window.laneCell(13, "State"));
    window.screenshot("divergent");

    window.pressAndSettle(Qt::Key_F10);
    EXPECT_EQ(window.valueOf("locals", "r"), "1017.5");
    window.screenshot("changed");
    window.pressAndSettle(Qt::Key_F5);
    EXPECT_EQ(window.stateText(), "The program ended with status 0.");
}

} // namespace warpglass::test
