#include "client/Strings.h"
#include "models/VariableModel.h"
#include "support/Window.h"

#include <QAction>
#include <QCompleter>
#include <QLineEdit>
#include <QListView>
#include <QtTest/qtestkeyboard.h>
#include <gmock/gmock.h>

namespace warpglass::test {
namespace {

using testing::ElementsAre;

std::vector<std::string> namesIn(const QAbstractItemModel& model) {
    std::vector<std::string> names;
    for (int row = 0; row < model.rowCount(); ++row)
        names.push_back(model.index(row, 0).data().toString().toStdString());
    return names;
}

QAbstractItemView& awaitCompletions(Window& window, const char* field, int count) {
    auto& popup = *window.find<QLineEdit>(field)->findChild<QCompleter*>()->popup();
    waitUntil("the completions", [&] { return popup.isVisible() && popup.model()->rowCount() == count; });
    return popup;
}

void openGemm(Window& window) {
    window.main().profile().edit(
        [](client::Settings& settings) { settings.sourceFolders = {projectFile("tests/programs")}; });
    window.main().openFromCommandLine({qt(projectFile("tests/data/gemm.nvcudmp.xz"))});
    window.settle();
}

} // namespace

TEST(ExpressionWindow, WatchCompletesMembersAndMarksWhatIsWrong) {
    Window window;
    openGemm(window);
    window.main().profile().addWatch("Bs[S::kK - 1]");
    window.main().profile().addWatch("1 + A.rowz");
    window.press(Qt::ALT | Qt::Key_2);
    window.fill("addWatch", "TILE * B.");
    auto& popup = awaitCompletions(window, "addWatch", 4);
    EXPECT_THAT(namesIn(*popup.model()), ElementsAre("cols", "data", "ld", "rows"));
    QTest::keyClick(&popup, Qt::Key_Down);
    QTest::keyClick(&popup, Qt::Key_Return);
    window.settle();
    EXPECT_EQ(window.valueOf("watches", "TILE * B.cols"), "4096");
    EXPECT_EQ(window.row("watches", "1 + A.rowz").data(ui::VariableModel::CulpritRole),
              QStringList({"1 + ", "A.rowz"}));
    window.screenshotInBothThemes("everyday-watches");

    window.find<QAction>("hexadecimal")->trigger();
    window.settle();
    EXPECT_EQ(window.valueOf("watches", "TILE * B.cols"), "0x1000");
    EXPECT_FALSE(looksChanged(window.row("watches", "TILE * B.cols").siblingAtColumn(ui::VariableModel::ValueColumn)));
}

TEST(ExpressionWindow, KernelsAndTheirNamesAreOfferedBeforeTheRun) {
    Window window;
    window.configure(builtSample("memory_tour"));
    window.press(Qt::CTRL | Qt::Key_B);
    auto* list = window.find<QListView>("kernels");
    waitUntil("the kernels", [&] { return list->model()->rowCount() > 0; });
    EXPECT_THAT(namesIn(*list->model()), ElementsAre("paint", "tour"));
    window.screenshot("kernel-list");
    window.clickCell("kernels", list->model()->index(1, 0));
    window.press(Qt::Key_Return);
    EXPECT_EQ(window.session().breakpoints().all().at(0).function, "tour");

    window.clickMargin(markedLine("samples/memory_tour.cu", "sum"));
    window.press(Qt::ALT | Qt::Key_F9);
    window.fill("condition", "picture.pi");
    EXPECT_THAT(namesIn(*awaitCompletions(window, "condition", 2).model()), ElementsAre("pitch", "pixels"));
}

} // namespace warpglass::test
