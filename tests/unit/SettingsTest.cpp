#include "client/Strings.h"
#include "client/settings/Profile.h"
#include "client/sources/SourceLocator.h"
#include "support/Environment.h"

#include <QDir>
#include <QStringEncoder>
#include <gmock/gmock.h>

namespace warpglass::client {

using test::freshFolder;
using test::readFile;
using test::writeFile;
using testing::ElementsAre;
using testing::HasSubstr;

namespace {

const QString fixture = "tests/data/settings-1.json";

} // namespace

TEST(Settings, FormatOneOpensWholeAndSavesTheSame) {
    const auto loaded = SettingsFile(writeFile(freshFolder() + "/s.json", readFile(fixture))).load();
    ASSERT_EQ(loaded.problem, "");
    const auto& configuration = loaded.settings.configuration();
    EXPECT_EQ(configuration.name, "Größe");
    EXPECT_THAT(configuration.launch.args, ElementsAre("200", "a b"));
    EXPECT_EQ(configuration.launch.env.at("MODE"), "fast");
    EXPECT_EQ(configuration.breakpoints.at(0).threads.block[0], (Range{100, 102}));
    EXPECT_EQ(configuration.breakpoints.at(0).launch, 3U);
    EXPECT_EQ(configuration.breakpoints.at(1).kind, BreakpointKind::Function);
    EXPECT_THAT(configuration.warpWatch, ElementsAre("i", "v"));
    EXPECT_EQ(loaded.settings.theme, Theme::Dark);

    SettingsFile copy(freshFolder() + "/new/s.json");
    ASSERT_TRUE(copy.save(loaded.settings));
    EXPECT_EQ(copy.load().settings, loaded.settings);
}

TEST(Settings, OpenAsWindowsEditorsSaveThem) {
    const auto text = QString::fromUtf8(readFile(fixture)).replace("\n", "\r\n");
    const auto expected = SettingsFile(writeFile(freshFolder() + "/s.json", readFile(fixture))).load().settings;
    for (const auto encoding : {QStringConverter::Utf8, QStringConverter::Utf16LE}) {
        const QByteArray bytes = QStringEncoder(encoding, QStringConverter::Flag::WriteBom)(text);
        EXPECT_EQ(SettingsFile(writeFile(freshFolder() + "/s.json", bytes)).load().settings, expected);
    }
}

TEST(Settings, DamagedFileIsKeptAsideAndReported) {
    const auto whole = readFile(fixture);
    for (const auto& damaged : {whole.left(200), QByteArray(), QByteArray("[]"), QByteArray(100000, '['),
                                QByteArray(whole).replace("\"line\": 22", "\"line\": \"22\"")}) {
        const auto folder = freshFolder();
        const auto loaded = SettingsFile(writeFile(folder + "/s.json", damaged)).load();
        const auto files = QDir(folder).entryList(QDir::Files);
        ASSERT_EQ(files.size(), 1);
        EXPECT_THAT(loaded.problem, HasSubstr("kept as " + folder.toStdString() + "/s.json.damaged-"));
        EXPECT_EQ(readFile(folder + '/' + files[0]), damaged);
        EXPECT_EQ(loaded.settings, Settings{});
    }
}

TEST(Settings, FileOfALaterReleaseIsNeverOverwritten) {
    const QByteArray later = R"({"version": 99, "future": true})";
    const auto path = writeFile(freshFolder() + "/s.json", later);
    SettingsFile file(path);
    EXPECT_THAT(file.load().problem, HasSubstr("later release"));
    EXPECT_TRUE(file.save({}));
    EXPECT_EQ(readFile(path), later);
}

TEST(Settings, SaveThatFindsALaterReleasesFileSaysSo) {
    const auto path = freshFolder() + "/s.json";
    SettingsFile file(path);
    writeFile(path, R"({"version": 99})");
    const auto saved = file.saveChanges({}, {.sourceFolders = {"/new"}});
    ASSERT_FALSE(saved);
    EXPECT_NE(saved.error().message.find("will not be saved"), std::string::npos);
}

TEST(Settings, FailureToSaveIsReported) {
    const auto notAFolder = writeFile(freshFolder() + "/file", "");
    EXPECT_THAT(SettingsFile(notAFolder + "/s.json").save({}).error().message, HasSubstr("cannot be saved"));
}

TEST(Profile, BreakpointsBelongToTheirConfiguration) {
    BreakpointList breakpoints;
    Profile profile(freshFolder() + "/s.json", breakpoints);
    breakpoints.add({.file = "a.cu", .line = 3});
    profile.useProgram({.program = "/a"});
    EXPECT_EQ(breakpoints.all().size(), 1U);
    profile.useProgram({.program = "/b"});
    EXPECT_TRUE(breakpoints.all().empty());
    profile.useProgram({.program = "/a", .args = {"1"}});
    EXPECT_EQ(breakpoints.all().at(0).file, "a.cu");
    EXPECT_EQ(profile.settings().configurations.size(), 2U);
}

TEST(Profile, TwoWindowsKeepEachOthersWork) {
    const auto path = freshFolder() + "/s.json";
    {
        BreakpointList firstList;
        Profile first(path, firstList);
        first.useProgram({.program = "/a"});
        BreakpointList secondList;
        Profile second(path, secondList);
        second.useProgram({.program = "/b"});
        secondList.add({.file = "b.cu", .line = 3});
    }
    const auto saved = SettingsFile(path).load().settings;
    ASSERT_EQ(saved.configurations.size(), 2U);
    EXPECT_EQ(saved.configuration().launch.program, "/a");
    EXPECT_EQ(saved.configurations[1].breakpoints.size(), 1U);
}

TEST(Profile, SwitchingToAConfigurationKeepsWhatAnotherWindowSavedInIt) {
    const auto path = freshFolder() + "/s.json";
    ASSERT_TRUE(SettingsFile(path).save(
        {.configurations = {{.launch = {"/a"}}, {.launch = {"/b"}, .breakpoints = {{.file = "b.cu", .line = 3}}}}}));
    {
        BreakpointList lastList;
        Profile last(path, lastList);
        last.useProgram({.program = "/b"});
        BreakpointList firstList;
        Profile first(path, firstList);
        first.useProgram({.program = "/b"});
        firstList.add({.file = "b.cu", .line = 9});
    }
    EXPECT_EQ(SettingsFile(path).load().settings.configurations.at(1).breakpoints.size(), 2U);
}

TEST(SourceLocator, PrefersTheCopyWhoseFoldersMatch) {
    const auto folder = freshFolder();
    writeFile(folder + "/k.cu", "");
    const auto wanted = writeFile(folder + "/deep/solver/k.cu", "");
    writeFile(folder + "/deep/other/k.cu", "");
    const SourceLocator locator({folder});
    EXPECT_EQ(locator.locate("/gone/solver/k.cu"), wanted);
    EXPECT_EQ(locator.locate("/gone/k.cu"), folder + "/k.cu");
    EXPECT_EQ(locator.locate("/gone/none.cu"), "");
}

} // namespace warpglass::client
