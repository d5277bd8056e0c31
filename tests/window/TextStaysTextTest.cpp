// A program from elsewhere, whose names, folder and neighbours try to be more than text.
#include "client/Strings.h"
#include "support/CliReport.h"
#include "support/Window.h"

#include <QAbstractItemView>
#include <QDirIterator>
#include <QLabel>
#include <QProcess>
#include <QTextDocument>
#include <gmock/gmock.h>

namespace warpglass::test {

class ForeignFolder : public testing::Test {
protected:
    ForeignFolder() {
        const auto touch = "touch '" + trace.toUtf8() + "'\n";
        for (const char* name : {".cuda-gdbinit", ".gdbinit", "app-gdb.gdb", "dump.nvcudmp-gdb.gdb"})
            writeFile(folder + '/' + name, "shell " + touch);
        for (const char* name : {"app-gdb.py", "gdb.py", "sitecustomize.py"})
            writeFile(folder + '/' + name, "open('" + trace.toUtf8() + "', 'w')\n");
        for (const char* name : {"cuda-gdb", "nvdisasm", "cuobjdump", "ptxas"})
            executable(folder + '/' + name, "#!/bin/sh\n" + touch);
    }

    /// Its debug information names a variable by this text.
    std::string build(const QByteArray& name) {
        const QByteArray placeholder(name.size(), 'q');
        const auto source =
            writeFile(folder + "/<u>a.c", "int puts(const char*);\nint main(void) {\n  const char* " + placeholder +
                                              " = \"<u>=1+1\";\n  return puts(" + placeholder + ");\n}\n");
        QProcess::execute("cc", {"-g", "-o", folder + "/built", source});
        return executable(folder + "/app", readFile(folder + "/built").replace(placeholder, name));
    }

    void stopIn(const std::string& program) {
        window.main().profile().edit([&](client::Settings& settings) {
            settings.configuration() = {.launch = {.program = program, .cwd = folder.toStdString()},
                                        .breakpoints = {{.file = "<u>a.c", .line = 4}}};
        });
        window.pressAndSettle(Qt::Key_F5);
        ASSERT_EQ(window.markedLine(), 4);
    }

    /// All that Qt would read as HTML.
    QString richTexts() {
        QStringList texts;
        for (const auto* widget : window.main().findChildren<QWidget*>()) {
            texts << widget->toolTip();
            if (const auto* label = qobject_cast<const QLabel*>(widget);
                label != nullptr && label->textFormat() != Qt::PlainText)
                texts << label->text();
            const auto* view = qobject_cast<const QAbstractItemView*>(widget);
            const auto* model = view != nullptr ? view->model() : nullptr;
            for (int row = 0; model != nullptr && row < model->rowCount(); ++row) {
                for (int column = 0; column < model->columnCount(); ++column)
                    texts << model->index(row, column).data(Qt::ToolTipRole).toString();
            }
        }
        return texts.join('\n');
    }

    const QString trace = freshFolder() + "/ran";
    const QString folder = freshFolder() + "/<u>x & $(y) `z`;\"";
    Window window;
};

TEST_F(ForeignFolder, NameOfAVariableNeverReachesAShell) {
    const auto name = "$_shell(\"touch " + trace + "\")";
    stopIn(build(name.toUtf8()));
    window.clickCell("locals", window.row("locals", name));
    window.press(Qt::Key_Right);
    window.enter("addWatch", name);
    window.settle();
    EXPECT_THAT(window.valueOf("watches", name).toStdString(), testing::Not(testing::Eq("0")));
    EXPECT_FALSE(QFile::exists(trace));

    window.session().console("print " + name.toStdString());
    window.settle();
    EXPECT_TRUE(QFile::exists(trace)) << "what the user types in the console is the user's";
}

TEST_F(ForeignFolder, NothingBesideAProgramOrADumpIsRun) {
    stopIn(build("text"));
    const auto dump = writeFile(folder + "/dump.nvcudmp", readFile(qt(sampleDump("cut_pointer"))));
    QProcess cli;
    cli.setWorkingDirectory(folder);
    cli.start(productProgram("warpglass-cli"), {"core", dump});
    cli.waitForFinished(-1);
    EXPECT_THAT(cli.readAllStandardOutput().toStdString(), testing::HasSubstr("LD.E R10"));
    EXPECT_FALSE(QFile::exists(trace));
}

TEST_F(ForeignFolder, MarkupStaysTextAndTemporaryFilesArePrivate) {
    stopIn(build("<u>name"));
    window.enter("addWatch", "<u>");
    window.settle();
    window.screenshot("markup");
    EXPECT_TRUE(window.valueOf("locals", "<u>name").endsWith("\"<u>=1+1\""));
    EXPECT_THAT(richTexts().toStdString(), testing::HasSubstr("&lt;u&gt;name"));
    EXPECT_THAT(richTexts().toStdString(), testing::Not(testing::HasSubstr("<u>")));

    const auto ours = QDir::temp().entryInfoList({"warpglass", "warpglass-*"});
    EXPECT_EQ(ours.size(), 2) << "the logs, and the session's folder";
    for (const auto& each : ours)
        EXPECT_FALSE(each.permissions() & (QFile::ExeGroup | QFile::ExeOther)) << each.fileName().toStdString();
}

} // namespace warpglass::test
