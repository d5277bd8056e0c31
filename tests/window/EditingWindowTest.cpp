#include "client/Strings.h"
#include "support/CliReport.h"
#include "support/Window.h"
#include "widgets/SourceView.h"

#include <QAbstractItemView>
#include <QDateTime>
#include <QFile>

namespace warpglass::test {
namespace {

using client::SessionState;
using testing::HasSubstr;
using Topic = ui::Banners::Topic;

/// A program of the host alone, which its configuration builds.
class EditingWindow : public testing::Test {
protected:
    void SetUp() override {
        writeFile(source, text);
        window.main().profile().edit([this](client::Settings& settings) {
            settings.configuration().launch = {.program = (folder + "/app").toStdString(),
                                               .build = "g++ -g -o app 'my app.cpp'"};
        });
        window.press(Qt::CTRL | Qt::Key_O);
        window.answerFileDialog(source);
    }

    void save(const QByteArray& bytes) {
        QFile file(writeFile(source + ".new", bytes));
        file.open(QIODevice::ReadWrite);
        file.setFileTime(QDateTime::currentDateTime().addSecs(5), QFile::FileModificationTime);
        std::rename(qPrintable(file.fileName()), qPrintable(source));
    }

    void run() {
        window.press(Qt::CTRL | Qt::SHIFT | Qt::Key_F5);
        waitUntil("the start", [&] { return window.session().state() == SessionState::Starting; });
        window.settle();
    }

    QByteArray text = "int main() {\n    int total = 1;\n    total += 2;\n    return total;\n}\n";
    QString folder = freshFolder();
    QString source = folder + "/my app.cpp";
    Window window;
};

} // namespace

TEST_F(EditingWindow, EditDuringASessionIsToldAndTheBreakpointFollowsAfterIt) {
    window.clickMargin(4);
    run();
    EXPECT_EQ(window.valueOf("locals", "total"), "3");
    EXPECT_TRUE(window.session().findings().empty());

    save("// Two lines\n// more.\n" + QByteArray(text).replace("+= 2", "+= 7"));
    waitUntil("the banner", [&] { return window.banner(Topic::Changed).contains("changed during the session"); });
    waitUntil("the finding", [&] { return !window.session().findings().empty(); });
    EXPECT_THAT(window.session().findings().at(0).message, HasSubstr("my app.cpp differs"));
    EXPECT_EQ(window.source()->textOf(window.markedLine()).trimmed(), "return total;");
    window.screenshot("edited");

    run();
    EXPECT_EQ(window.markedLine(), 6);
    EXPECT_EQ(window.valueOf("locals", "total"), "8");
}

TEST_F(EditingWindow, SourceThatIsNewerMayDifferAndARebuiltProgramIsNoticed) {
    window.clickMargin(3);
    save(text);
    run();
    EXPECT_THAT(window.banner(Topic::Changed).toStdString(), HasSubstr("may differ"));

    QFile::remove(folder + "/app");
    QFile rebuilt(writeFile(folder + "/app", "new"));
    rebuilt.open(QIODevice::ReadWrite);
    rebuilt.setFileTime(QDateTime::currentDateTime().addSecs(9), QFile::FileModificationTime);
    waitUntil("the notice", [&] { return window.banner(Topic::Finding).contains("app has been rebuilt"); });
}

TEST_F(EditingWindow, FailedBuildStartsNothingAndItsErrorLeadsToTheEditor) {
    save(QByteArray(text).replace("total += 2", "nosuch += 2"));
    run();
    EXPECT_EQ(window.session().state(), SessionState::Idle);
    EXPECT_THAT(window.banner(Topic::Refusal).toStdString(), HasSubstr("The build failed"));
    window.clickCell("buildOutput", window.find<QAbstractItemView>("buildOutput")->currentIndex());
    EXPECT_EQ(window.source()->cursorLine(), 3);
    window.screenshot("build-error");

    const auto editor = executable(folder + "/my editor", "#!/bin/sh\nprintf '[%s]' \"$@\" >\"$0.said\"\n");
    window.press(Qt::CTRL | Qt::Key_Comma);
    window.enter("editor", '"' + qt(editor) + "\" -g {file}:{line}");
    window.press(Qt::Key_F4);
    waitUntil("the editor", [&] { return !readFile(qt(editor + ".said")).isEmpty(); });
    EXPECT_EQ(readFile(qt(editor + ".said")), "[-g][" + source.toUtf8() + ":3]");

    QFile::remove(qt(editor));
    window.press(Qt::Key_F4);
    EXPECT_THAT(window.banner(Topic::Refusal).toStdString(), HasSubstr("my editor was not found"));
}

TEST_F(EditingWindow, StopEndsABuildAndAllThatItStarted) {
    window.press(Qt::CTRL | Qt::Key_E);
    window.enter("build", "sleep 500; echo never");
    window.press(Qt::Key_F5);
    std::vector<qint64> processes;
    waitUntil("the build", [&] {
        processes = descendantsOf(window.session().connection().processId());
        return processes.size() >= 2 && window.session().progress().text == "Building";
    });
    window.pressAndSettle(Qt::SHIFT | Qt::Key_F5);
    waitUntil("all to end", [&] { return std::ranges::none_of(processes, isAlive); });
    EXPECT_EQ(window.banner(Topic::Refusal), "");
}

} // namespace warpglass::test
