// Works on a small host program with a shared library, as a user would through a day.
#include "client/Strings.h"
#include "client/export/NumberExport.h"
#include "panels/SourceTabs.h"
#include "support/Views.h"
#include "widgets/SourceView.h"

#include <QAction>
#include <QComboBox>
#include <QDir>
#include <QDockWidget>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>
#include <QSpinBox>
#include <QTabBar>
#include <QTextBlock>
#include <QTextBrowser>
#include <gmock/gmock.h>

namespace warpglass::test {
namespace {

constexpr auto dailyMain = R"(#include <algorithm>
#include <thread>
#include <unistd.h>
#include <vector>
int triple(int value);
volatile bool isWaiting = false;
void idle() {
    for (isWaiting = true;;) pause();
}
int main() {
    std::vector<int> sizes{3, 1, 2};
    int Zed = triple(sizes.at(0));
    std::sort(sizes.begin(), sizes.end(), [](int a, int b) {
        return a < b;
    });
    std::thread(idle).detach();
    while (!isWaiting) {}
    int batch = 2, rows = 3;
    float got[24], wanted[24];
    for (int i = 0; i < 24; ++i) got[i] = wanted[i] = i;
    got[17] = 1000;
    try { sizes.at(batch + rows); } catch (...) {}
    return Zed;
}
)";

class DailyWork : public testing::Test {
protected:
    DailyWork() {
        writeFile(folder + "/app/main.cpp", dailyMain);
        writeFile(folder + "/maths/main.cpp",
                  "// Multiplies by three.\nint triple(int value) {\n    return 3 * value;\n}\n");
        window.main().profile().edit([&](client::Settings& settings) {
            settings.configuration().launch = {.program = (folder + "/program").toStdString(),
                                               .build =
                                                   "g++ -g -shared -fPIC maths/main.cpp -o libmaths.so && "
                                                   "g++ -g app/main.cpp -o program -L. -lmaths -Wl,-rpath,'$ORIGIN'"};
        });
        window.press(Qt::CTRL | Qt::SHIFT | Qt::Key_B);
        waitUntil("the build", [&] { return !window.banner(ui::Banners::Topic::Refusal).isEmpty(); });
    }

    void runTo(int line) {
        window.session().breakpoints().add({.file = (folder + "/app/main.cpp").toStdString(), .line = line});
        window.pressAndSettle(Qt::Key_F5);
    }

    QString text(const char* label) { return window.find<QLabel>(label)->text(); }
    QString placeShown() {
        return window.source()->path().mid(folder.size()) + ':' + QString::number(window.source()->cursorLine());
    }

    QStringList column(const char* view, int number = 0) {
        QStringList cells;
        for (int row = 0; row < window.model(view).rowCount(); ++row)
            cells << window.model(view).index(row, number).data().toString();
        return cells;
    }

    const QString folder = freshFolder();
    Window window;
};

} // namespace

TEST_F(DailyWork, BuildsWithoutRunningAndFindsItsWayAboutTheSourcesOfALibraryToo) {
    EXPECT_EQ(window.banner(ui::Banners::Topic::Refusal), "The build succeeded.");
    EXPECT_EQ(window.session().state(), client::SessionState::Idle);
    reveal(window, Qt::Key_S);
    waitUntil("the tree", [&] { return window.model("sourceTree").rowCount() > 0; });
    const auto top = window.model("sourceTree").index(0, 0);
    EXPECT_EQ(column("sourceTree").back(), "Toolkit and system");
    window.clickCell("sourceTree", window.row("sourceTree", "main.cpp", window.row("sourceTree", "app", top)));
    EXPECT_EQ(placeShown(), "/app/main.cpp:1");

    window.press(Qt::CTRL | Qt::SHIFT | Qt::Key_T);
    window.enter("query", "trip");
    waitUntil("the function", [&] { return placeShown() == "/maths/main.cpp:2"; });
    auto* tabs = window.find<ui::SourceTabs>();
    EXPECT_EQ(tabs->tabText(0) + ' ' + tabs->tabText(1), "app/main.cpp maths/main.cpp");
    window.press(Qt::CTRL | Qt::Key_Minus);
    EXPECT_EQ(placeShown(), "/app/main.cpp:1");
    window.press(Qt::CTRL | Qt::SHIFT | Qt::Key_Minus);
    EXPECT_EQ(placeShown(), "/maths/main.cpp:2");

    window.press(Qt::CTRL | Qt::SHIFT | Qt::Key_F);
    window.enter("findInFiles", "TRIPLE(");
    waitUntil("the lines", [&] { return text("findSummary").endsWith("searched)."); });
    EXPECT_EQ(column("foundLines"), (QStringList{"app/main.cpp:5", "app/main.cpp:12", "maths/main.cpp:2"}));
    window.clickCell("foundLines", window.model("foundLines").index(1, 0));
    EXPECT_EQ(placeShown(), "/app/main.cpp:12");
    window.screenshotInBothThemes("sources");

    QContextMenuEvent request(QContextMenuEvent::Mouse, tabs->tabBar()->tabRect(1).center(), {});
    QCoreApplication::sendEvent(tabs->tabBar(), &request);
    auto* menu = tabs->findChild<QMenu*>();
    menu->actions().at(1)->trigger();
    menu->close();
    EXPECT_EQ(tabs->count(), 1);
    EXPECT_EQ(tabs->tabText(0), "main.cpp");
    EXPECT_EQ(placeShown(), "/maths/main.cpp:2");
}

TEST_F(DailyWork, F10StartsAndStepsKeepToTheUsersCode) {
    window.pressAndSettle(Qt::Key_F10);
    EXPECT_EQ(window.session().focus().frame.function, "main");
    EXPECT_THAT(window.session().breakpoints().all(), testing::IsEmpty());
    for (int step = 0; step < 4 && window.session().focus().frame.function == "main"; ++step)
        window.pressAndSettle(Qt::Key_F11);
    EXPECT_EQ(window.session().focus().frame.function, "triple");

    runTo(14);
    EXPECT_THAT(column("frames").join('|').toStdString(),
                testing::MatchesRegex(R"([^|]*\|\[[0-9]+ library frames\]\|main)"));
    window.screenshot("folded-frames");
    window.clickCell("frames", window.model("frames").index(1, 0));
    EXPECT_GT(window.model("frames").rowCount(), 4);
    window.press(Qt::Key_F9);
    window.pressAndSettle(Qt::SHIFT | Qt::Key_F11);
    EXPECT_EQ(window.session().focus().frame.function, "main");

    window.press(Qt::SHIFT | Qt::Key_F5);
    window.settle();
    window.find<QAction>("justMyCode")->trigger();
    runTo(12);
    window.pressAndSettle(Qt::Key_F11);
    EXPECT_THAT(window.session().focus().frame.function, testing::HasSubstr("std::vector"));

    window.press(Qt::SHIFT | Qt::Key_F5);
    window.settle();
    window.pressAndSettle(Qt::Key_F5);
    window.press(Qt::ALT | Qt::Key_8);
    window.type("step");
    window.pressAndSettle(Qt::Key_Return);
    waitUntil("the console's step", [&] { return window.session().lastStop().reason == StopReason::Step; });
    EXPECT_THAT(window.session().focus().frame.function, testing::HasSubstr("std::vector"));
}

TEST_F(DailyWork, ThrowStopsOnTheUsersLineAndEveryHostThreadHasItsPlace) {
    window.find<QAction>("breakOnThrow")->trigger();
    window.pressAndSettle(Qt::Key_F5);
    EXPECT_EQ(window.markedLine(), 22);
    EXPECT_THAT(window.session().lastStop().description,
                testing::HasSubstr("of type std::out_of_range. Its what() is \"vector::_M_range_check"));
    EXPECT_EQ(column("locals"), (QStringList{"batch", "got", "rows", "sizes", "wanted", "Zed"}));
    reveal(window, Qt::Key_H);
    EXPECT_EQ(column("threadGroups"), (QStringList{"main.cpp:22, in main", "main.cpp:8, in idle"}));
    window.clickCell("threadGroups", window.model("threadGroups").index(1, 0));
    window.settle();
    EXPECT_EQ(window.markedLine(), 8);
    window.screenshot("host-threads");
    window.pressAndSettle(Qt::Key_F5);
    EXPECT_THAT(window.stateText().toStdString(), testing::HasSubstr("status 9"));
}

TEST_F(DailyWork, ArrayTakesItsShapeFromExpressionsAndShowsWhereItDiffers) {
    runTo(22);
    showArray(window, "got", "batch, rows, rows + 1");
    EXPECT_EQ(window.model("arrayTable").headerData(4, Qt::Vertical), "[1][1]");
    window.find<QSpinBox>("arraySlice0")->setValue(0);
    awaitArray(window);
    EXPECT_EQ(window.model("arrayTable").rowCount(), 3);

    window.enter("compareWith", "wanted");
    awaitArray(window);
    EXPECT_EQ(text("compareSummary"), "1 of 24 elements differs.");
    window.click("compareNext");
    awaitArray(window);
    EXPECT_EQ(text("arrayReadout"), "[1][1][1] is 1000, and 17 is expected.");
    EXPECT_EQ(window.model("arrayTable").index(1, 1).data(), "983");
    window.screenshotInBothThemes("array-comparison");

    const auto shape = client::shapeOf({.type = "double"}, {.shape = "2x3x4"});
    ASSERT_TRUE(client::exportNpy({*shape, {{}, std::string(shape->bytesSpanned(), '\0')}}, folder + "/zeros.npy"));
    window.enter("compareWith", folder + "/zeros.npy");
    awaitArray(window);
    EXPECT_EQ(text("compareSummary"), "23 of 24 elements differ.");
    showArray(window, "got", "5x5");
    EXPECT_THAT(text("arrayProblem").toStdString(), testing::HasSubstr("needs 100 bytes, and the array has 96"));
    showArray(window, "got", "nothing x 4");
    EXPECT_THAT(text("arrayProblem").toStdString(), testing::HasSubstr("There is no “nothing”"));
}

TEST(ArrayComparing, OffersToFindWhoWroteAnElementOfARecording) {
    Window window;
    window.click("openSampleButton");
    window.settle();
    window.pressAndSettle(Qt::Key_F10);
    showArray(window, "x", "kEach");
    window.enter("arrayGoTo", "0");
    window.click("compareWriter");
    window.settle();
    EXPECT_EQ(window.find<QLineEdit>("originExpression")->text(), "x[0]");
    EXPECT_GT(window.model("origin").rowCount(), 0);
}

TEST(FileSetups, ActiveTabIsActiveAgainInTheNextWindow) {
    const auto settingsFile = freshFolder() + "/settings.json";
    const auto first = writeFile(freshFolder() + "/first.cu", "int first;\n");
    const auto second = writeFile(freshFolder() + "/second.cu", "int second;\n");
    {
        Window window(settingsFile);
        for (const auto& path : {first, second, first}) {
            window.press(Qt::CTRL | Qt::Key_O);
            window.answerFileDialog(path);
        }
    }
    Window window(settingsFile);
    EXPECT_EQ(window.find<ui::SourceTabs>()->views().size(), 2U);
    EXPECT_EQ(window.source()->path(), first);
}

TEST(FileSetups, DumpHasItsOwnTabsAndWatchesAndFindsThemAgain) {
    const auto settingsFile = freshFolder() + "/settings.json";
    const auto own = writeFile(freshFolder() + "/own.cu", "int own;\n");
    const auto tabsOf = [](Window& window) {
        QStringList names;
        for (const auto* view : window.find<ui::SourceTabs>()->views())
            names << QFileInfo(view->path()).fileName();
        return names;
    };
    {
        Window window(settingsFile);
        window.press(Qt::CTRL | Qt::Key_O);
        window.answerFileDialog(own);
        window.main().profile().addWatch("own");
        window.openSampleDump("big_grid_2");
        EXPECT_EQ(tabsOf(window), QStringList{"big_grid.cu"});
        EXPECT_EQ(window.model("watches").rowCount(), 0);
        window.enter("addWatch", "n");
    }
    Window window(settingsFile);
    EXPECT_EQ(tabsOf(window), QStringList{"own.cu"});
    window.openSampleDump("big_grid_2");
    EXPECT_EQ(window.valueOf("watches", "n"), "512");
    window.press(Qt::SHIFT | Qt::Key_F5);
    window.settle();
    EXPECT_EQ(tabsOf(window), QStringList{"own.cu"});
    EXPECT_THAT(window.main().profile().setup().watches, testing::ElementsAre("own"));
}

TEST(FirstWindow, ShowsOnlyTheWelcomePageAndFitsASmallScreen) {
    ui::MainWindow window(productProgram("warpglass-agent"), freshFolder() + "/settings.json");
    window.show();
    QCoreApplication::processEvents();
    EXPECT_TRUE(std::ranges::all_of(window.findChildren<QDockWidget*>(), &QWidget::isHidden));
    // This is 1366×768 at 200 %, less a title bar and a task bar.
    const QSize room(683, 384 - 32 - 24);
    EXPECT_EQ(window.minimumSizeHint().expandedTo(room), room);
    window.findChild<QAction*>("openSample")->trigger();
    waitUntil("the recording", [&] { return window.session().state() == client::SessionState::Stopped; });
    QCoreApplication::processEvents();
    EXPECT_LE(window.minimumSizeHint().width(), room.width());
    EXPECT_LE(window.minimumSizeHint().height(), room.height());
    window.resize(room);
    window.grab().save(QCoreApplication::applicationDirPath() + "/screenshots/small.png");
}

TEST(Keys, NoneIsTakenByTheLinuxConsole) {
    Window window;
    for (const auto* action : window.main().findChildren<QAction*>()) {
        for (const auto& key : action->shortcuts())
            EXPECT_THAT(key.toString().toStdString(), testing::Not(testing::ContainsRegex(R"(Ctrl\+Alt\+.*F[0-9])")));
    }
}

TEST(Sources, OpenWithNoCudaGdb) {
    Window window;
    window.main().profile().edit([](client::Settings& settings) { settings.cudaGdb = "/no/cuda-gdb"; });
    window.configure(builtSample("big_grid"));
    EXPECT_TRUE(window.source()->path().endsWith("samples/big_grid.cu"));
    EXPECT_EQ(window.banner(ui::Banners::Topic::Refusal), "");
}

TEST(Help, ManualAndKeysNeedNoNetworkAndTheCodeFontChangesAtOnce) {
    Window window;
    window.press(Qt::Key_F1);
    auto* manual = window.find<QTextBrowser>("manual");
    EXPECT_TRUE(manual->toPlainText().startsWith("User guide"));
    manual->setSource(QUrl("views.md#arrays"));
    EXPECT_TRUE(manual->cursorForPosition({40, 30}).block().text().startsWith("Arrays"));
    auto* search = window.find<QLineEdit>("manualSearch");
    search->setText("eight logits");
    QTest::keyClick(search, Qt::Key_Return);
    EXPECT_EQ(manual->textCursor().selectedText(), "eight logits");
    EXPECT_TRUE(window.find<QComboBox>("manualContents")->currentText().startsWith("Tutorial"));
    manual->window()->grab().save(QCoreApplication::applicationDirPath() + "/screenshots/manual.png");
    manual->moveCursor(QTextCursor::Start);
    ASSERT_TRUE(manual->find(QString(QChar::ObjectReplacementCharacter)));
    QTest::mouseClick(manual->viewport(), Qt::LeftButton, {}, manual->cursorRect().center() - QPoint(50, 0));
    auto* picture = window.find<QLabel>("enlargedPicture");
    EXPECT_GT(picture->width(), manual->width());
    QTest::keyClick(picture, Qt::Key_Escape);
    EXPECT_FALSE(picture->isVisible());
    window.find<QPushButton>("manualBack")->click();
    EXPECT_EQ(manual->source().fileName(), "views.md");
    search->setText("no such words");
    QTest::keyClick(search, Qt::Key_Return);
    EXPECT_EQ(window.find<QLabel>("manualSearchOutcome")->text(), "Not found");
    manual->window()->close();

    window.press(Qt::CTRL | Qt::Key_F1);
    window.fill("keyFilter", "ctrl+shift+b");
    ASSERT_EQ(window.model("keys").rowCount(), 1);
    EXPECT_EQ(window.model("keys").index(0, 0).data(), "Build");
    window.press(Qt::Key_Escape);

    window.find<QAction>("openSample")->trigger();
    window.settle();
    window.press(Qt::CTRL | Qt::Key_Comma);
    window.find<QSpinBox>("fontSize")->setValue(17);
    window.screenshotInBothThemes("preferences");
    window.press(Qt::Key_Return);
    EXPECT_EQ(window.source()->font().pointSize(), 17);
}

} // namespace warpglass::test
