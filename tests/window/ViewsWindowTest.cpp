#include "client/Strings.h"
#include "models/CodeModel.h"
#include "models/GridModel.h"
#include "panels/ArrayPage.h"
#include "support/EditorFiles.h"
#include "support/Views.h"
#include "widgets/SourceView.h"
#include "widgets/WarpMapView.h"

#include <QAbstractItemView>
#include <QAction>
#include <QDir>
#include <QLabel>
#include <QPlainTextEdit>
#include <QScrollBar>
#include <gmock/gmock.h>

namespace warpglass::test {
namespace {

using testing::HasSubstr;
using Topic = ui::Banners::Topic;

class Views : public testing::Test {
protected:
    void open(const QString& dump) {
        window.main().profile().edit(
            [](client::Settings& settings) { settings.sourceFolders = {projectFile("samples")}; });
        window.main().openFromCommandLine({qt(sampleDump(dump))});
        window.settle();
    }

    std::string label(const char* name) { return window.find<QLabel>(name)->text().toStdString(); }
    ui::WarpMapView& map() { return *window.find<ui::WarpMapView>(); }
    const ui::CodeModel& code() { return static_cast<const ui::CodeModel&>(window.model("code")); }

    std::string states() {
        std::string letters;
        for (std::size_t index = 0; index < map().count(); ++index)
            letters += ".DWB!"[static_cast<int>(map().warpAt(index).warp->state)];
        return letters;
    }

    Window window;
};

} // namespace

TEST_F(Views, WarpMapOfAFullGpuFiltersAndFocuses) {
    open("big_grid_full_gpu");
    reveal(window, Qt::Key_W);
    EXPECT_EQ(map().count(), 8448U);
    window.screenshotInBothThemes("warps");
    EXPECT_EQ(map().verticalScrollBar()->maximum(), 0) << "every warp is on the screen";
    const auto middle = map().warpAt(5000).thread();
    clickWarp(window, 5000);
    EXPECT_EQ(window.session().focus().gpu->id(), middle);
    window.click("warpFit");
    map().setFocus();
    window.press(Qt::Key_End);
    window.pressAndSettle(Qt::Key_Return);
    EXPECT_EQ(window.session().focus().gpu->id(), map().warpAt(8447).thread());
    EXPECT_GT(map().verticalScrollBar()->value(), 0);

    window.choose("warpGrouping", 1);
    window.click("warpStrips");
    window.screenshotInBothThemes("warps-by-sm");
    window.fill("warpFilter", "sm 3");
    EXPECT_EQ(map().count(), 64U);
    window.fill("warpFilter", "block 100-101 warp 2 saxpy");
    ASSERT_EQ(map().count(), 2U);
    const auto wanted = map().warpAt(1).thread();
    clickWarp(window, 1);
    EXPECT_EQ(window.session().focus().gpu->id(), wanted);
    window.fill("warpFilter", "block x");
    EXPECT_EQ(map().count(), 0U);

    window.pressAndSettle(Qt::ALT | Qt::Key_9);
    const auto progress = window.model("grids").index(0, ui::GridModel::Progress);
    EXPECT_TRUE(progress.data().toString().startsWith(QLocale().toString(1056) + " of "));
    EXPECT_DOUBLE_EQ(progress.data(ui::GridModel::ResidentEndRole).toDouble() -
                         progress.data(ui::GridModel::ResidentStartRole).toDouble(),
                     1056.0 / 65536);
}

TEST_F(Views, WarpsShowBarriersDivergenceAndFaults) {
    open("stuck_block");
    reveal(window, Qt::Key_W);
    EXPECT_EQ(states(), "DWWW");
    EXPECT_EQ(window.model("warpLanes").index(5, 3).data(), "stuck_block.cu:9");
    EXPECT_EQ(window.model("warpLanes").index(6, 2).data(), "inactive");
    window.screenshotInBothThemes("warps-stuck");
    window.clickCell("warpLanes", window.model("warpLanes").index(6, 0));
    window.settle();
    EXPECT_EQ(window.session().focus().gpu->thread, ThreadIdx{6});

    open("cut_pointer");
    reveal(window, Qt::Key_W);
    window.fill("warpFilter", "faulted");
    ASSERT_EQ(states(), "!");
    EXPECT_TRUE(map().warpAt(0).holds(window.session().focus().gpu->id()));
}

TEST_F(Views, GridsHaveTheirClustersAndModulesTheirDebugLevel) {
    open("memory_tour");
    window.pressAndSettle(Qt::ALT | Qt::Key_9);
    EXPECT_EQ(window.model("grids").index(0, 0).data(),
              testsCudaGdb12() ? "tour<<<4, 64>>>" : "tour<<<4, 64>>> in clusters of (2,1,1)");
    window.screenshotInBothThemes("grid-progress");
    reveal(window, Qt::Key_U);
    const auto& rows = window.model("modules");
    const auto context = rows.index(0, 0, window.row("modules", "GPU 0: NVIDIA H100 80GB HBM3"));
    EXPECT_EQ(rows.index(0, 0, context).data(), "memory_tour.cu");
    EXPECT_EQ(rows.index(0, 1, context).data(), "Full (-G)");
    EXPECT_EQ(rows.index(1, 1, context).data(), "None");
    window.screenshotInBothThemes("modules");
}

TEST_F(Views, MemoryOpensFromAVariableFollowsTheFocusAndMarksItsEnd) {
    open("memory_tour");
    window.clickCell("locals", window.row("locals", "tile"));
    window.find<QAbstractItemView>("locals")->findChild<QAction*>("showInMemory")->trigger();
    window.settle();
    window.enter("focusBlock", "3");
    window.settle();
    EXPECT_EQ(label("memoryPlace"), "shared memory of block (3,0,0)");
    EXPECT_EQ(memoryCell(window, 63).data(), "3063");
    EXPECT_EQ(memoryCell(window, 64).data(), "??");
    EXPECT_FALSE(memoryCell(window, 0).flags().testFlag(Qt::ItemIsEditable));
    window.screenshotInBothThemes("memory");
    chooseText(window, "memoryType", "Hex bytes");
    EXPECT_EQ(memoryCell(window, 0).data(), "b8");
    window.screenshotInBothThemes("memory-hex");

    showMemory(window, "waves");
    chooseText(window, "memoryType", "float2");
    window.click("nextPage");
    window.settle();
    EXPECT_EQ(memoryCell(window, 24).data(), "(-6, -5.75)");
}

TEST_F(Views, ArrayIsATableAPlotAHeatMapAndAnImage) {
    open("memory_tour");
    showArray(window, "waves", "32x48");
    EXPECT_EQ(window.valueOf("arrayFigures", "Min"), "-92");
    EXPECT_EQ(window.valueOf("arrayFigures", "Max"), "96");
    EXPECT_EQ(window.valueOf("arrayFigures", "NaN"), "1");
    window.clickCell("arrayFigures", window.row("arrayFigures", "NaN"));
    EXPECT_EQ(label("arrayReadout"), "[3][7] = NaN");
    for (const char* mode : {"Table", "Plot", "Heat map"}) {
        chooseText(window, "arrayMode", mode);
        window.screenshotInBothThemes(QString("array-") + mode[0]);
        window.enter("arrayGoTo", "31,0");
        EXPECT_EQ(label("arrayReadout"), "[31][0] = -90");
    }
    const auto file = freshFolder() + "/waves.npy";
    window.click("arrayNpy");
    window.answerFileDialog(file);
    waitUntil("the export", [&] { return window.banner(Topic::Refusal).contains("saved"); });
    EXPECT_EQ(readFile(file).size(), 128 + 32 * 48 * 4);

    chooseText(window, "arrayMode", "Image");
    showArray(window, "picture.pixels", "32x48", "512");
    window.screenshotInBothThemes("array-image");
    window.enter("arrayGoTo", "9,2");
    EXPECT_EQ(label("arrayReadout"), "[9][2] = (10, 72, 255, 255)");
    showArray(window, "picture");
    EXPECT_THAT(label("arrayProblem"), HasSubstr("Choose a type"));
}

TEST_F(Views, ArrayThatIsDrawnInTheBackgroundLeavesTheKeyboardWhereItIs) {
    open("memory_tour");
    showArray(window, "waves", "32x48");
    chooseText(window, "arrayMode", "Heat map");
    window.enter("arrayGoTo", "31,0");
    // Finding a widget runs the event loop, which could end the drawing too early.
    const auto* page = window.find<ui::ArrayPage>();
    auto* shape = window.find<QWidget>("arrayShape");
    window.choose("arrayMode", window.find<QComboBox>("arrayMode")->findText("Image"));
    ASSERT_FALSE(page->isCurrent());
    shape->setFocus();
    awaitArray(window);
    EXPECT_EQ(label("arrayReadout"), "[31][0] = -90");
    EXPECT_EQ(window.main().focusWidget(), shape);
}

TEST_F(Views, DisassemblyHasSourcePtxAndTheErrorPc) {
    open("cut_pointer");
    window.pressAndSettle(Qt::CTRL | Qt::Key_F11);
    const int row = code().rowOf(code().marks().error.value());
    EXPECT_THAT(code().instructionAt(row).text, testing::StartsWith("LD.E"));
    EXPECT_EQ(code().instructionAt(row).line, markedLine("samples/cut_pointer.cu", "fault"));
    int statement = row;
    while (code().instructionAt(statement).ptx.empty())
        --statement;
    EXPECT_THAT(code().instructionAt(statement).ptx, testing::StartsWith("ld."));
    EXPECT_THAT(code().index(0, 0).data().toString().toStdString(), HasSubstr("__global__"));
    window.press(Qt::Key_F9);
    EXPECT_TRUE(code().marks().breakpoints.contains(*code().marks().error));
    reveal(window, Qt::Key_R);
    window.screenshotInBothThemes("disassembly");
    window.pressAndSettle(Qt::Key_F8);
    EXPECT_TRUE(window.find<QWidget>("code")->isVisible()) << "it stays in front of the source";
}

TEST_F(Views, RegistersComeInEachFormatAndAcrossTheWarp) {
    open("memory_tour");
    reveal(window, Qt::Key_R);
    EXPECT_EQ(registerCell(window, "R0", 0).data(), "0x40080000");
    EXPECT_EQ(registerCell(window, "R0", 2).data(), "2.125");
    EXPECT_EQ(registerCell(window, "P0", 0).data(), "false");
    EXPECT_TRUE(registerCell(window, "UR4", 0).isValid());
    EXPECT_FALSE(registerCell(window, "R200", 0).isValid());
    chooseText(window, "registerScope", "Warp");
    chooseText(window, "registerFormat", "Integer");
    EXPECT_EQ(registerCell(window, "R31", 17).data(), "17");
    EXPECT_EQ(window.source()->values().at(markedLine("samples/memory_tour.cu", "mix")).section(", pair", 0, 0),
              "sum = 2.125, h = 0, b = 0.5");
    window.screenshotInBothThemes("registers");
    window.find<QAction>("valuesInSource")->trigger();
    window.settle();
    EXPECT_TRUE(window.source()->values().empty());
}

TEST_F(Views, ImportedCommandsRunOnlyAfterTheUserHasSeenThem) {
    const auto folder = editorWorkspace();
    QDir().mkpath(folder + "/build");
    QFile::link(qt(testProgram("host_tour")), folder + "/build/app");
    const auto listing = [&] { return window.find<QPlainTextEdit>("listing")->toPlainText().toStdString(); };
    window.click("importButton");
    window.answerFileDialog(folder + "/.vscode/launch.json");
    EXPECT_THAT(listing(), HasSubstr("logFile"));
    window.screenshot("imported");
    window.pressAndSettle(Qt::Key_Escape);

    window.press(Qt::Key_F5);
    EXPECT_THAT(listing(), HasSubstr("shell touch ran"));
    window.screenshot("confirm");
    window.pressAndSettle(Qt::Key_Return);
    EXPECT_EQ(QDir(folder).entryList(QDir::Files), QStringList());
    window.press(Qt::Key_F5);
    window.click("runCommands");
    window.settle();
    EXPECT_TRUE(QFile::remove(folder + "/ran"));
    window.pressAndSettle(Qt::Key_F5);
    EXPECT_TRUE(QFile::exists(folder + "/ran")) << "it asks only once";
    window.press(Qt::CTRL | Qt::Key_E);
    window.screenshot("configuration-imported");
    window.press(Qt::Key_Escape);
}

TEST_F(Views, PythonPresetRunsEachScriptAsAConfigurationOfItsOwn) {
    const auto folder = freshFolder();
    for (const char* name : {"/one.py", "/two.py"}) {
        window.find<QAction>("newScript")->trigger();
        window.answerFileDialog(
            writeFile(folder + name, "import os\nprint(os.environ['NUMBA_CUDA_DEBUGINFO'], __file__)\n"));
        window.settle();
    }
    EXPECT_EQ(window.main().profile().settings().configurations.size(), 2U);
    EXPECT_EQ(window.source()->path(), folder + "/two.py");
    window.pressAndSettle(Qt::Key_F5);
    waitUntil("its output", [&] {
        return window.find<QPlainTextEdit>("terminal")->toPlainText().contains("1 " + folder + "/two.py");
    });
}

} // namespace warpglass::test
