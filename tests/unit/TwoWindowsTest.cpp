#include "client/settings/Profile.h"
#include "client/settings/SettingsMerge.h"
#include "support/Environment.h"

#include <gmock/gmock.h>

namespace warpglass::test {
namespace {

using testing::ElementsAre;
using testing::Pair;
using testing::UnorderedElementsAre;

/// The part of a window that saves settings.
struct OpenProfile {
    explicit OpenProfile(const QString& path) : profile(path, breakpoints) { profile.useProgram({.program = "/a"}); }

    client::BreakpointList breakpoints;
    client::Profile profile;
};

std::vector<int> linesIn(const client::Settings& settings) {
    std::vector<int> lines;
    for (const auto& breakpoint : settings.configurations.at(0).breakpoints)
        lines.push_back(breakpoint.line);
    return lines;
}

client::Settings withLines(std::initializer_list<int> lines) {
    client::Settings settings{.configurations = {{.launch = {"/a"}}}};
    for (const int line : lines)
        settings.configuration().breakpoints.push_back({.file = "a.cu", .line = line});
    return settings;
}

} // namespace

TEST(TwoWindows, OnANewProgramKeepAllBreakpointsThroughLaterSaves) {
    const auto path = freshFolder() + "/s.json";
    const auto saved = [&] { return client::SettingsFile(path).load().settings; };
    {
        OpenProfile first(path);
        OpenProfile second(path);
        const auto third = first.breakpoints.add({.file = "a.cu", .line = 3});
        second.breakpoints.add({.file = "a.cu", .line = 5});
        waitUntil("both to save", [&] { return linesIn(saved()).size() == 2; });
        first.breakpoints.add({.file = "a.cu", .line = 7});
        first.breakpoints.remove(third);
        first.profile.addWatch("x");
        second.profile.addWatch("y");
    }
    EXPECT_EQ(saved().configurations.size(), 1U);
    EXPECT_THAT(linesIn(saved()), UnorderedElementsAre(5, 7));
    EXPECT_THAT(saved().configuration().watches, UnorderedElementsAre("x", "y"));
}

TEST(TwoWindows, RemovalsStayAndTheSameChangeCountsOnce) {
    EXPECT_THAT(linesIn(mergeSettings(withLines({1, 2, 3}), withLines({1, 2, 4}), withLines({2, 3, 5}))),
                ElementsAre(2, 4, 5));
    auto theirs = withLines({10});
    theirs.configuration().breakpoints[0].id = BreakpointId{7};
    theirs.configuration().breakpoints[0].anchor = "text";
    EXPECT_THAT(linesIn(mergeSettings(withLines({9}), withLines({10}), theirs)), ElementsAre(10));
}

TEST(TwoWindows, RenamingOrDeletingLosesNoWorkOfTheOther) {
    auto renamed = withLines({1});
    renamed.configuration().name = "new";
    for (const auto& merged : {mergeSettings(withLines({1}), renamed, withLines({1, 2})),
                               mergeSettings(withLines({1}), withLines({1, 2}), renamed)}) {
        ASSERT_EQ(merged.configurations.size(), 1U);
        EXPECT_EQ(merged.configuration().name, "new");
        EXPECT_THAT(linesIn(merged), ElementsAre(1, 2));
    }
    const client::Settings deleted{.configurations = {{.launch = {"/b"}}}};
    EXPECT_EQ(mergeSettings(withLines({1}), deleted, withLines({1})).configurations.size(), 1U);
    EXPECT_EQ(mergeSettings(withLines({1}), deleted, withLines({1, 2})).configurations.size(), 2U);
}

TEST(TwoWindows, EditDifferentFieldsVariablesAndTargets) {
    auto base = withLines({});
    base.configuration().launch.env = {{"GONE", "1"}, {"KEPT", "1"}};
    base.targets = {{.name = "a"}, {.name = "b"}};
    auto ours = base;
    ours.configuration().launch.args = {"1"};
    ours.configuration().launch.env["OURS"] = "1";
    ours.targets[0].host = "first";
    ours.sourceFolders = {"/ours"};
    auto theirs = base;
    theirs.configuration().launch.cwd = "/theirs";
    theirs.configuration().launch.env = {{"KEPT", "2"}};
    theirs.targets[1].host = "second";
    theirs.sourceFolders = {"/theirs"};

    const auto merged = mergeSettings(base, ours, theirs);
    EXPECT_THAT(merged.configuration().launch.args, ElementsAre("1"));
    EXPECT_EQ(merged.configuration().launch.cwd, "/theirs");
    EXPECT_THAT(merged.configuration().launch.env, ElementsAre(Pair("KEPT", "2"), Pair("OURS", "1")));
    EXPECT_THAT(merged.targets, ElementsAre(ours.targets[0], theirs.targets[1]));
    EXPECT_THAT(merged.sourceFolders, ElementsAre("/ours", "/theirs"));
}

} // namespace warpglass::test
