#include "client/Strings.h"
#include "support/Window.h"
#include "widgets/SourceView.h"

#include <gmock/gmock.h>

namespace warpglass::test {

TEST(EncodingWindow, SourceThatIsNotUtf8SaysSoUntilItIsSavedAsThat) {
    const auto path = writeFile(freshFolder() + "/blur.cu", "__global__ void blur() {\n    // \x93gr\xF6\xDF"
                                                            "er\x94\n}\n");
    Window window;
    window.press(Qt::CTRL | Qt::Key_O);
    window.answerFileDialog(path);
    const auto banner = [&] { return window.banner(ui::Banners::Topic::Encoding).toStdString(); };
    waitUntil("the banner", [&] { return !banner().empty(); });
    EXPECT_THAT(banner(), testing::StartsWith("blur.cu is not UTF-8 text, first on line 2,"));
    window.screenshot("source-not-utf8");

    writeFile(path, "// “größer”\n");
    waitUntil("the banner to go", [&] { return banner().empty(); });
    EXPECT_EQ(window.source()->toPlainText(), "// “größer”\n");
}

TEST(EncodingWindow, EditingAConfigurationKeepsTheBytesThatItCannotShow) {
    const auto path = freshFolder() + "/settings.json";
    const Launch launch{testProgram("host_tour"), {"show", "\xE9", "\xE8"}, {{"A", "\xFF"}, {"B", "two\nlines"}}};
    ASSERT_TRUE(client::SettingsFile(path).save({.configurations = {{.launch = launch}}}));
    {
        Window window(path);
        window.press(Qt::CTRL | Qt::Key_E);
        auto* environment = window.find<QPlainTextEdit>("environment");
        environment->moveCursor(QTextCursor::End);
        environment->insertPlainText("\nC=new");
        window.screenshot("configuration-bytes");
        window.enter("name", "edited");
    }
    const auto saved = client::SettingsFile(path).load().settings.configuration();
    EXPECT_EQ(saved.name, "edited");
    EXPECT_EQ(saved.launch.args, launch.args);
    EXPECT_EQ(saved.launch.env, (std::map<std::string, std::string>{{"A", "\xFF"}, {"B", "two\nlines"}, {"C", "new"}}));
}

} // namespace warpglass::test
