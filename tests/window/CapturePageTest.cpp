#include "panels/CapturePage.h"
#include "support/Window.h"
#include "widgets/HeatMapView.h"

#include <QLabel>
#include <QTest>
#include <cmath>
#include <gtest/gtest.h>

namespace warpglass::test {

TEST(CaptureWindow, CountsWhatWasCapturedAndLeadsFromACellToItsThread) {
    const std::array<float, 6> values{1, 2, 3, NAN, 5, 6};
    const auto capture = std::make_shared<Captured>(
        Captured{{"plate.cu", 7, {"next"}},
                 {7, {2, 1, 1}, {3, 1, 1}, 0, 2, {{NumberType::Kind::Float, sizeof(float)}}, {"next"}},
                 {std::string(reinterpret_cast<const char*>(values.data()), sizeof values)},
                 {1, 0, 0, 1, 1, 1}});
    Window window;
    emit window.session().capture().captured(capture);
    auto* page = window.find<ui::CapturePage>();
    // The window would answer a click by running the program.
    QObject::disconnect(page, &ui::CapturePage::threadChosen, nullptr, nullptr);
    std::optional<std::pair<BlockIdx, ThreadIdx>> chosen;
    QObject::connect(page, &ui::CapturePage::threadChosen, [&](const BlockIdx& block, const ThreadIdx& thread) {
        chosen = {block, thread};
    });
    waitUntil("the heat map", [&] { return page->isReady(); });
    EXPECT_EQ(window.valueOf("captureFigures", "NaN"), "1");
    EXPECT_EQ(window.valueOf("captureFigures", "Not reached"), "2");

    window.clickCell("captureFigures", window.row("captureFigures", "NaN"));
    EXPECT_EQ(window.find<QLabel>("captureReadout")->text(), "block (1,0,0), thread (0,0,0):  next = NaN");
    window.screenshot("capture-small");
    auto* view = page->findChild<ui::HeatMapView*>();
    QTest::mouseClick(view, Qt::LeftButton, {}, view->positionOf(4).toPoint());
    EXPECT_EQ(chosen, std::pair(BlockIdx{1}, ThreadIdx{1}));
}

} // namespace warpglass::test
