#include "client/export/NumberColumn.h"
#include "gpu/Scenario.h"
#include "panels/CapturePage.h"
#include "support/Driver.h"
#include "support/Window.h"
#include "widgets/HeatMapView.h"
#include "widgets/SourceView.h"

#include <QLabel>
#include <QTest>

namespace warpglass::test {
namespace {

using client::NumberColumn;
using testing::HasSubstr;

Result<Captured> captureIn(const Launch& launch, const CaptureRequest& request) {
    Driver driver;
    std::optional<Result<Captured>> result;
    auto* receiver = &driver.session().capture();
    QObject::connect(receiver, &client::CaptureReceiver::captured, [&](const auto& capture) { result = *capture; });
    QObject::connect(receiver, &client::CaptureReceiver::failed, [&](const Error& error) { result = error; });
    driver.launch({{}, launch, "", cudaGdbUnderTest(), false, 0, {}, request});
    return result.value();
}

} // namespace

TEST_F(LiveGpu, CaptureTakesAPassOfALoopFromALaunchThatNobodyWaitsFor) {
    for (const unsigned pass : {3U, CaptureRequest::lastPass}) {
        const auto captured =
            captureIn({program("plug_in_host"), {builtSample("plug_in"), "hurry"}},
                      {"plug_in.cu", lineOf("plug_in", "count"), {"round", "i * 0.5"}, pass, {}, {1, 2}});
        ASSERT_TRUE(captured) << captured.error().message;
        EXPECT_TRUE(captured->shape.isComplete);
        const NumberColumn rounds(*captured, 0);
        ASSERT_EQ(rounds.size(), 128U);
        for (unsigned i = 64; i < 192; ++i) {
            ASSERT_EQ(rounds.isPresent(i - 64), pass != 3 || i % 3 > 0) << i;
            if (rounds.isPresent(i - 64)) {
                EXPECT_EQ(rounds.number(i - 64), pass == 3 ? 2 : 1 + i % 3);
                EXPECT_EQ(NumberColumn(*captured, 1).number(i - 64), i * 0.5);
            }
        }
    }
}

TEST_F(LiveGpu, CaptureTakesHalvesAndTheirPairs) {
    const auto captured =
        captureIn({testProgram("gemm")}, {"gemm.cu", 32, {"Bs[0][lane]", "((half2*)Bs[0])[lane % 16]"}});
    ASSERT_TRUE(captured) << captured.error().message;
    ASSERT_EQ(captured->shape.types, std::vector(3, NumberType{NumberType::Kind::Float, 2}));
    for (unsigned lane = 0; lane < 16; ++lane) {
        EXPECT_EQ(NumberColumn(*captured, 0).number(lane), 1 + lane % 5 * 0.5);
        EXPECT_EQ(NumberColumn(*captured, 2).number(lane), 1 + (2 * lane + 1) % 5 * 0.5);
    }
}

TEST_F(LiveGpu, CaptureLargerThanItsRoomIsRunAgain) {
    const auto captured =
        captureIn({program("big_grid"), {"5"}}, {.file = "big_grid.cu", .line = 22, .expressions = {"i"}, .room = 300});
    ASSERT_TRUE(captured) << captured.error().message;
    EXPECT_EQ(captured->request.room, 1280U);
    EXPECT_EQ(NumberColumn(*captured, 0).text(1279), "1279");
}

TEST_F(LiveGpu, CaptureThatCannotBeMadeSaysWhy) {
    const std::map<std::string, CaptureRequest> cases{
        {"no “nothing”", {"big_grid.cu", 22, {"nothing"}}},
        {"has only 2 blocks", {"big_grid.cu", 22, {"v"}, 1, {}, {2, 9}}},
        {"no launch 2 that ran the function", {"big_grid.cu", 22, {"v"}, 1, 2}},
        {"No kernel with code for that line", {"big_grid.cu", 33, {"n"}}}};
    for (const auto& [reason, request] : cases)
        EXPECT_THAT(captureIn({program("big_grid"), {"2"}}, request).error().message, HasSubstr(reason));
}

TEST_F(LiveGpu, WindowCapturesALaunchAndRunsToTheCellThatIsClicked) {
    Window window;
    const int line = lineOf("heat_plate", "store");
    window.main().profile().edit([&](client::Settings& settings) {
        settings.sourceFolders = {projectFile("samples")};
        settings.configuration() = {.launch = {program("heat_plate")},
                                    .breakpoints = {{.kind = BreakpointKind::Function, .function = "ignite"}},
                                    .warpWatch = {"next"}};
    });
    window.press(Qt::CTRL | Qt::Key_O);
    window.answerFileDialog(qt(projectFile("samples/heat_plate.cu")));
    window.source()->goToLine(line);
    window.press(Qt::CTRL | Qt::SHIFT | Qt::Key_C);
    window.fill("expressions", "next; cell");
    window.fill("launch", "3");
    window.screenshot("capture-dialog");
    window.press(Qt::Key_Return);
    auto* page = window.find<ui::CapturePage>();
    waitUntil("the heat map", [&] { return page->isReady(); });
    window.settle();
    EXPECT_EQ(window.valueOf("captureFigures", "NaN"), "1");
    EXPECT_EQ(window.valueOf("captureFigures", "Not reached"), "124");
    window.screenshot("capture");

    window.clickCell("captureFigures", window.row("captureFigures", "NaN"));
    EXPECT_EQ(window.find<QLabel>("captureReadout")->text(), "block (0,1,0), thread (5,1,0):  next = NaN");
    window.screenshot("capture-zoomed");
    auto* view = window.find<ui::HeatMapView>();
    QTest::mouseClick(view, Qt::LeftButton, {}, view->positionOf(2 * 128 + 16 + 5).toPoint());
    window.settle();
    EXPECT_EQ(window.markedLine(), line);
    EXPECT_EQ(window.valueOf("locals", "step"), "3");
    EXPECT_EQ(window.valueOf("locals", "cell"), "293");
    window.press(Qt::ALT | Qt::Key_5);
    window.screenshot("capture-thread");
}

TEST_F(LiveGpu, WindowWatchesAVariableFromItsMenu) {
    Window window;
    window.main().profile().edit([&](client::Settings& settings) {
        settings.sourceFolders = {projectFile("samples")};
        settings.configuration() = {.launch = {program("early_return")},
                                    .breakpoints = {{.kind = BreakpointKind::Function, .function = "copy"}},
                                    .watches = {"out[0]"},
                                    .warpWatch = {"threadIdx.x"}};
    });
    window.pressAndSettle(Qt::Key_F5);
    window.clickCell("watches", window.row("watches", "out[0]"));
    window.find<QWidget>("watches")->findChild<QAction*>("breakOnWrites")->trigger();
    window.pressAndSettle(Qt::ALT | Qt::Key_5);
    EXPECT_THAT(window.banner(ui::Banners::Topic::Finding).toStdString(),
                HasSubstr("Restart the program to watch those stores"));
    window.screenshot("watch-offer");

    auto& breakpoints = window.session().breakpoints();
    window.takeOffer("Restart and Watch Stores");
    window.settle();
    breakpoints.remove(breakpoints.all().front().id);
    window.pressAndSettle(Qt::Key_F5);
    EXPECT_EQ(window.markedLine(), lineOf("early_return", "store"));
    EXPECT_THAT(window.stateText().toStdString(), HasSubstr("wrote out[0]: it was 0 and is 117901063"));
    window.screenshot("watch-hit");
}

} // namespace warpglass::test
