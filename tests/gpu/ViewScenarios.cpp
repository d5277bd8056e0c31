#include "base/Text.h"
#include "gpu/Scenario.h"
#include "models/CodeModel.h"
#include "models/MemoryModel.h"
#include "models/RegisterModel.h"
#include "support/Driver.h"
#include "support/StandIns.h"
#include "support/Views.h"
#include "support/Window.h"
#include "widgets/WarpMapView.h"

#include <QAction>
#include <QLabel>
#include <QPlainTextEdit>

namespace warpglass::test {
namespace {

void runTo(Window& window, const Launch& launch, const std::vector<std::string>& places) {
    window.main().profile().edit([&](client::Settings& settings) {
        settings.sourceFolders = {projectFile("samples")};
        settings.configuration() = {.launch = launch};
        for (const auto& place : places)
            settings.configuration().breakpoints.push_back(*parseBreakpoint(place));
    });
    window.pressAndSettle(Qt::Key_F5);
}

} // namespace

TEST_P(Scenario, WindowEditsEachMemoryAndMarksTheChange) {
    Window window;
    runTo(window, {program("memory_tour")}, {at("memory_tour", "sum") + " if blockIdx.x == 1 && threadIdx.x == 2"});
    for (const char* watch : {"tile[1]", "own[1]", "counts[1]", "totals[1]", "waves[1]"})
        window.enter("addWatch", watch);
    for (const auto& [expression, before] :
         {std::pair("tile", "1001"), {"own", "201"}, {"counts", "3"}, {"totals", "2.5"}, {"waves", "92"}}) {
        SCOPED_TRACE(expression);
        showMemory(window, expression);
        EXPECT_EQ(memoryCell(window, 1).data(), before);
        editCell(window, "memory", memoryCell(window, 1), "77");
        EXPECT_EQ(window.valueOf("watches", QString(expression) + "[1]"), "77");
        EXPECT_TRUE(looksChanged(memoryCell(window, 1)));
        EXPECT_FALSE(looksChanged(memoryCell(window, 2)));
    }
    window.screenshotInBothThemes("memory-live");
    showMemory(window, "totals");
    EXPECT_EQ(window.find<QLabel>("memoryPlace")->text(), "managed memory");
    showMemory(window, "weights");
    EXPECT_EQ(memoryCell(window, 3).data(), "1");
    EXPECT_EQ(window.find<QLabel>("memoryPlace")->text(), "constant memory, read-only");
}

TEST_F(LiveGpu, WindowWatchesAMemoryCellFromItsMenu) {
    Window window;
    runTo(window, {program("memory_tour")}, {at("memory_tour", "mix")});
    showMemory(window, "out");
    window.clickCell("memory", memoryCell(window, 70));
    window.find<QAction>("breakOnCell")->trigger();
    waitUntil("the offer", [&] { return !window.banner(ui::Banners::Topic::Finding).isEmpty(); });
    window.settle();
    window.session().breakpoints().remove(window.session().breakpoints().all().front().id);
    window.takeOffer("Restart and Watch Stores");
    window.settle();
    EXPECT_EQ(window.session().lastStop().change.value().expression, "out[70]");
    EXPECT_EQ(window.session().focus().gpu.value().thread, ThreadIdx{6});
    EXPECT_EQ(window.markedLine(), lineOf("memory_tour", "out"));
}

TEST_F(LiveGpu, WindowFindsWhoWritesAnElementOfAnArray) {
    Window window;
    runTo(window, {program("memory_tour")}, {at("memory_tour", "mix")});
    showArray(window, "out", "4x64");
    window.enter("arrayGoTo", "2, 9");
    window.click("compareWriter");
    waitUntil("the offer", [&] { return !window.banner(ui::Banners::Topic::Finding).isEmpty(); });
    window.settle();
    window.screenshot("who-wrote-it");
    window.session().breakpoints().remove(window.session().breakpoints().all().front().id);
    window.takeOffer("Restart and Watch Stores");
    window.settle();
    EXPECT_EQ(window.session().lastStop().change.value().expression, "out[137]");
    EXPECT_EQ(window.session().focus().gpu.value().block, BlockIdx{2});
    EXPECT_EQ(window.session().focus().gpu.value().thread, ThreadIdx{9});
}

TEST_F(LiveGpu, WindowStepsKeepToTheUsersCodeInAKernel) {
    const auto line = [](const char* mark) { return markedLine("tests/programs/toolkit_calls.cu", mark); };
    Window window;
    runTo(window, {testProgram("toolkit_calls")}, {concat("toolkit_calls.cu:", line("tile"), " if threadIdx.x == 3")});
    std::vector<int> visited;
    for (int step = 0; step < 12 && window.markedLine() != line("invoke"); ++step) {
        window.pressAndSettle(Qt::Key_F11);
        ASSERT_THAT(window.session().focus().frame.file, testing::EndsWith("toolkit_calls.cu"));
        visited.push_back(window.markedLine());
    }
    EXPECT_THAT(visited,
                testing::IsSupersetOf({line("call"), line("own"), line("reduce"), line("atomic"), line("invoke")}));
    EXPECT_EQ(window.valueOf("locals", "sum"), "248");

    window.session().breakpoints().add(*parseBreakpoint(concat("toolkit_calls.cu:", line("own"))));
    window.settle();
    window.pressAndSettle(Qt::Key_F10);
    ASSERT_EQ(window.markedLine(), line("own"));
    EXPECT_THAT(window.model("frames").index(1, 0).data().toString().toStdString(),
                testing::HasSubstr("library frame"));
    window.screenshot("folded-kernel-frames");
    window.session().breakpoints().remove(window.session().breakpoints().all().back().id);
    window.settle();
    window.pressAndSettle(Qt::SHIFT | Qt::Key_F11);
    EXPECT_EQ(window.markedLine(), line("invoke"));
}

TEST_P(Scenario, DeviceDataIsRightInHostCode) {
    Driver driver;
    driver.breakAt(at("memory_tour", "host"));
    driver.launch(program("memory_tour"));
    for (const auto& [expression, value] :
         {std::pair("waves[1]", "92"), {"picture.pixels[1].x * 2", "10"}, {"counts[3]", "9"}, {"totals[1]", "2.5"}})
        EXPECT_EQ(driver.value(expression), value) << expression;
    EXPECT_EQ(driver.children({"waves,1536", 1, 100}).at(1).value.text, "88");
    EXPECT_EQ(driver.children({"waves"}).at(0).value.text, "96");
}

TEST_F(LiveGpu, WindowStepsInstructionsAndKeepsTheirBreakpointsAcrossARestart) {
    Window window;
    runTo(window, {program("big_grid"), {"2"}}, {at("big_grid", "body")});
    reveal(window, Qt::Key_W);
    auto* map = window.find<ui::WarpMapView>();
    window.fill("warpFilter", "breakpoint");
    EXPECT_GT(map->count(), 0U);
    window.fill("warpFilter", "");
    reveal(window, Qt::Key_R);
    window.pressAndSettle(Qt::CTRL | Qt::Key_F11);
    const auto& code = static_cast<const ui::CodeModel&>(window.model("code"));
    const auto first = code.marks().current.value();
    window.pressAndSettle(Qt::Key_F10);
    EXPECT_EQ(code.marks().current, first + instructionSize);
    EXPECT_TRUE(looksChanged(registerCell(window, "pc", 0)));
    EXPECT_FALSE(looksChanged(registerCell(window, "R1", 0)));
    window.screenshotInBothThemes("code-live");

    // The last of the line's instructions comes after its probe, which the next run does not have.
    auto last = std::ranges::find(code.code().instructions, lineOf("big_grid", "body"), &ListedInstruction::line);
    while (last[1].line == last->line)
        ++last;
    const auto chosen = *last;
    window.clickCell("code", code.index(code.rowOf(chosen.offset), ui::CodeModel::Stop));
    waitUntil("its mark", [&] { return code.marks().breakpoints.contains(chosen.offset); });
    window.settle();
    window.session().breakpoints().remove(window.session().breakpoints().all().front().id);
    window.pressAndSettle(Qt::CTRL | Qt::SHIFT | Qt::Key_F5);
    const auto& reached = code.instructionAt(code.rowOf(code.marks().current.value()));
    EXPECT_LT(reached.offset, chosen.offset);
    EXPECT_EQ(reached.line, chosen.line);
    EXPECT_EQ(split(reached.text, ' ').front(), split(chosen.text, ' ').front());
    EXPECT_TRUE(code.marks().breakpoints.contains(reached.offset));
}

TEST_P(Scenario, BreakpointInAPrologueSaysThatTheFirstWarpsHavePassedIt) {
    Driver driver;
    const auto line = driver.breakAt(at("early_return", "store"));
    driver.allowProbes(false);
    driver.launch(program("early_return"));
    const auto code = driver.snapshot({.code = CodeRequest{}}).code.value();
    driver.session().breakpoints().remove(line);
    driver.session().breakpoints().add(breakpointAt(code, code.instructions.at(2)));
    driver.launch(program("early_return"));
    EXPECT_THAT(driver.session().lastStop().description, testing::HasSubstr("just past it"));
    driver.proceed();
    EXPECT_EQ(driver.ending().value().exitCode, 0);
}

TEST_F(LiveGpu, LogPointPrintsOnceForEachMatchingWarp) {
    Window window;
    window.main().profile().edit([&](client::Settings& settings) {
        settings.configuration() = {.launch = {program("big_grid")},
                                    .breakpoints = {{.file = "big_grid.cu",
                                                     .line = lineOf("big_grid", "body"),
                                                     .condition = "i == 77 || i == 16000123",
                                                     .logMessage = "v is {v}"}}};
    });
    window.pressAndSettle(Qt::Key_F5);
    const auto text = [&] { return window.find<QPlainTextEdit>("terminal")->toPlainText(); };
    waitUntil("both lines", [&] { return text().count("v is") >= 2; });
    EXPECT_THAT(text().toStdString(),
                testing::StartsWith(
                    "[block (0,0,0), thread (77,0,0)] v is 38.5\n[block (62500,0,0), thread (123,0,0)] v is 61.5\n"));
    EXPECT_EQ(window.session().state(), client::SessionState::Idle);
}

} // namespace warpglass::test
