#include "client/files/TextFile.h"
#include "client/Strings.h"
#include "client/settings/ConfigFile.h"
#include "support/Environment.h"

#include <QStringEncoder>
#include <gmock/gmock.h>

namespace warpglass::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;
using testing::StartsWith;

QByteArray asUtf16(const QString& text, QStringConverter::Flags flags = QStringConverter::Flag::WriteBom) {
    return QStringEncoder(QStringConverter::Utf16LE, flags)(text);
}

client::FileConfiguration withEnvFile(const QByteArray& content) {
    const auto folder = freshFolder();
    writeFile(folder + "/.env", content);
    const auto path = writeFile(folder + "/launch.json",
                                R"({"configurations": [{"type": "cuda-gdb", "program": "a", "envFile": ".env"}]})");
    return client::readConfigFile(path)->configurations.at(0);
}

} // namespace

TEST(SourceText, IsUtf8OrHasAMark) {
    for (const auto& bytes :
         {QByteArray("// größer\r\nx"), QByteArray("\uFEFF// größer\rx"), asUtf16("// größer\nx")}) {
        const auto source = *client::readSource(writeFile(freshFolder() + "/a.cu", bytes));
        EXPECT_EQ(source.text, "// größer\nx");
        EXPECT_EQ(source.problem, "");
    }
}

TEST(SourceText, InAnotherEncodingKeepsItsLinesAndNamesTheCause) {
    // Windows-1252's quotation marks, a Shift-JIS character, and a file that ends inside a sequence.
    for (const auto* comment : {"\x93x\x94\nint b;", "\x93\xFA\nint b;", "\xE9"}) {
        const auto source =
            *client::readSource(writeFile(freshFolder() + "/a.cu", QByteArray("int a;\r\n// ") + comment));
        EXPECT_EQ(source.text.count('\n'), QByteArray(comment).count('\n') + 1);
        EXPECT_THAT(source.problem, StartsWith("a.cu is not UTF-8 text, first on line 2,"));
    }
    EXPECT_THAT(client::readSource(qt(sampleDump("big_grid_2"))).error().message, HasSubstr("not a text file"));
}

TEST(EnvFile, KeepsItsBytes) {
    EXPECT_THAT(withEnvFile("A=\xE9\r\n").configuration.launch.env, ElementsAre(Pair("A", "\xE9")));
    EXPECT_THAT(withEnvFile("\uFEFFA=\xE9").configuration.launch.env, ElementsAre(Pair("A", "\xE9")));
    EXPECT_THAT(withEnvFile(asUtf16("A=é\r\n")).configuration.launch.env, ElementsAre(Pair("A", "é")));
    EXPECT_THAT(withEnvFile(asUtf16("A=é", {})).notes, ElementsAre(HasSubstr("UTF-16 with no byte-order mark")));
}

TEST(EnvFile, SaysWhatIsNotExpanded) {
    const auto read = withEnvFile("A=/a\nB=$A/b\nC=/c:${PATH}\nD=~/d\nE=5$ for a~/b\n");
    EXPECT_EQ(read.configuration.launch.env.at("B"), "$A/b");
    EXPECT_THAT(read.notes,
                ElementsAre(StartsWith("envFile, line 2: $A is not expanded"),
                            StartsWith("envFile, line 3: ${PATH} is"), StartsWith("envFile, line 4: ~ is")));
}

TEST(ConfigurationText, OwnSettingsMayHaveTrailingCommas) {
    const auto path =
        writeFile(freshFolder() + "/s.json",
                  R"({"version": 1, "configurations": [{"launch": {"program": "a", "args": [",]",],},},],})");
    EXPECT_THAT(client::chooseConfiguration(path)->configuration.launch.args, ElementsAre(",]"));
    EXPECT_EQ(client::SettingsFile(path).load().problem, "");
}

TEST(ConfigurationText, InAnotherEncodingIsRefusedByItsLine) {
    const auto path = writeFile(freshFolder() + "/launch.json", "{\n\"configurations\": [{\"name\": \"gr\xF6\xDF\"}]}");
    EXPECT_THAT(client::readConfigFile(path).error().message, HasSubstr("Line 2 of the JSON is not UTF-8"));
}

TEST(ConfigurationText, SettingsKeepBytesThatAreNotUtf8) {
    const client::Settings settings{.configurations = {{.launch = {"/a", {"\xE9", "é"}, {{"A", "\xFF"}}}}}};
    client::SettingsFile file(freshFolder() + "/s.json");
    ASSERT_TRUE(file.save(settings));
    EXPECT_EQ(file.load().settings, settings);
}

} // namespace warpglass::test
