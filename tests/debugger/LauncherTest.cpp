#include "base/Text.h"
#include "client/Strings.h"
#include "client/settings/Settings.h"
#include "support/CliReport.h"
#include "support/Driver.h"
#include "support/EditorFiles.h"
#include "support/Tour.h"

#include <QDir>
#include <gmock/gmock.h>

namespace warpglass::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string inCallee() {
    return concat("host_tour.cpp:", tourLine("callee"), " if number == 2");
}

std::string launcher(const QByteArray& text) {
    return executable(freshFolder() + "/a launcher", text);
}

} // namespace

TEST(Following, PassesOverOtherChildrenAndStopsInTheNamedOne) {
    for (const char* script : {"#!/bin/sh\nhere=$(dirname \"$0\")\nls \"$here\" | sort\n\"$1\"\necho after\n",
                               "#!/usr/bin/env bash\nsleep 60 &\n/bin/echo a launcher\n(\"$1\" | cat)\n",
                               "#!/bin/sh -e\n/bin/echo a launcher\nexec \"$1\"\n",
                               "#!/usr/bin/env python3\nimport subprocess, sys\nsubprocess.run(['echo', 'a "
                               "launcher'])\nsubprocess.run([sys.argv[1]])\n"}) {
        const auto report = reportOf({"run", "--follow", "host_tour", "--break", inCallee(), "--watch", "number", "--",
                                      launcher(script), testProgram("host_tour")});
        EXPECT_EQ(report["values"]["number"][0]["value"], "2") << script << report;
        EXPECT_EQ(report["output"], "a launcher\n");
    }
}

TEST(Following, ChildHasWhatTheLauncherGaveIt) {
    const auto folder = freshFolder();
    writeFile(folder + "/input", "typed\n");
    const auto script = launcher(R"sh(#!/bin/sh
cd "$1"; ulimit -n 99
A='b c' bash -c 'read -r line <&7; echo "$line,$A,$0,$PWD,$(ulimit -n)" >&2' 'x y' 7<input 2>output)sh");
    const auto report = reportOf({"run", "--follow", "bash", "--", script, folder.toStdString()});
    EXPECT_EQ(report["exitCode"], 0);
    EXPECT_EQ(readFile(folder + "/output"), "typed,b c,x y," + folder.toUtf8() + ",99\n");
}

TEST(Following, EndsWithTheChildAndLeavesNothingBehind) {
    Driver driver;
    driver.breakAt("main");
    driver.launch({{},
                   {.program = launcher("#!/bin/sh\nsleep 60 &\n\"$1\" exit 3\nsleep 60\n"),
                    .args = {testProgram("host_tour")},
                    .follow = "host_tour"},
                   "",
                   cudaGdbUnderTest()});
    EXPECT_EQ(driver.value("argc"), "3");
    const auto processes = descendantsOf(driver.session().connection().processId());
    driver.proceed();
    EXPECT_EQ(driver.ending().value().exitCode, 3);
    waitUntil("the launcher to go", [&] { return std::ranges::none_of(processes, isAlive); });
}

TEST(Following, SaysWhatWasStartedInItsPlace) {
    const auto report = reportOf({"run", "--follow", "app", "--", launcher("#!/bin/sh\n/bin/true\nexit 4\n")});
    EXPECT_EQ(report["exitCode"], 4);
    EXPECT_THAT(report["findings"].at(0)["message"], HasSubstr("no program named app. It started sh and true."));
}

TEST(ConfigOption, CommandsAreShownAndRunOnlyWhenTrusted) {
    const auto folder = editorWorkspace();
    QDir().mkpath(folder + "/build");
    QFile::link(qt(testProgram("host_tour")), folder + "/build/app");
    const auto file = folder.toStdString() + "/.vscode/launch.json";
    const auto made = [&] { return QDir(folder).entryList(QDir::Files); };

    const auto wary = runCli({"run", "--json", "--config", file});
    const auto report = json::parse(wary.output);
    EXPECT_THAT(report["output"], HasSubstr("[--size]\n[4]\n[two words]\n"));
    EXPECT_THAT(report["output"], HasSubstr("TOUR=[é fast]"));
    EXPECT_EQ(report["config"]["withheld"].size(), 4U);
    EXPECT_THAT(wary.errors, testing::AllOf(HasSubstr("logFile"), HasSubstr("shell touch ran"), HasSubstr("--trust")));
    EXPECT_THAT(made(), ElementsAre());

    EXPECT_EQ(runCli({"run", "--config", file + ":CUDA C++: Launch", "--trust"}).status, 0);
    EXPECT_THAT(made(), ElementsAre("built", "first", "ran"));
    EXPECT_EQ(runCli({"run", "--config", file + ":none"}).status, 2);
}

TEST(ConfigOption, TakesWarpglassOwnBreakpointsAndWatches) {
    client::Settings settings;
    auto logPoint = *parseBreakpoint(inCallee());
    logPoint.condition = "number == 1";
    logPoint.logMessage = "at {number}";
    settings.configuration() = {
        "tour", {testProgram("host_tour")}, {*parseBreakpoint(inCallee()), logPoint}, {"number"}};
    const auto file = freshFolder() + "/settings.json";
    ASSERT_TRUE(client::SettingsFile(file).save(settings));
    const auto report = reportOf({"run", "--config", file.toStdString() + ":tour"}, 0, "", {"config", "log"});
    EXPECT_EQ(report["values"]["number"][0]["value"], "2");
    EXPECT_EQ(report["log"], "at 1\n");
}

TEST(ConfigOption, TypedTargetAndSshCommandWinOverTheSavedOnes) {
    client::Settings settings;
    settings.targets = {{.name = "box",
                         .kind = client::Target::Kind::Ssh,
                         .host = "127.0.0.1",
                         .sshCommand = "/missing/saved",
                         .cudaGdb = "/missing/cuda-gdb"}};
    settings.configuration() = {.name = "tour", .launch = {testProgram("host_tour")}, .target = "box"};
    const auto file = freshFolder() + "/settings.json";
    ASSERT_TRUE(client::SettingsFile(file).save(settings));
    const auto config = file.toStdString() + ":tour";
    EXPECT_EQ(runCli({"run", "--config", config, "--trust", "--target", "local"}).status, 0);
    EXPECT_THAT(runCli({"run", "--config", config, "--trust", "--ssh-command", "/missing/typed"}).errors,
                HasSubstr("/missing/typed"));
}

} // namespace warpglass::test
