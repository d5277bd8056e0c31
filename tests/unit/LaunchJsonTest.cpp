#include "client/Strings.h"
#include "client/settings/ConfigFile.h"
#include "support/EditorFiles.h"

#include <gmock/gmock.h>

namespace warpglass::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;
using testing::StartsWith;

class LaunchJson : public testing::Test {
protected:
    client::FileConfiguration imported(std::size_t index, const QString& openFile = {}) {
        return client::readConfigFile(path, openFile)->configurations.at(index);
    }

    const std::string folder = editorWorkspace().toStdString();
    const QString path = qt(folder + "/.vscode/launch.json");
};

} // namespace

TEST_F(LaunchJson, NsightsIsReadAsPeopleSaveIt) {
    const auto [configuration, target, notes] = imported(0);
    const auto& launch = configuration.launch;
    EXPECT_EQ(launch.program, folder + "/build/app");
    EXPECT_EQ(launch.cwd, folder);
    EXPECT_THAT(launch.args, ElementsAre("show", "--size", "4", "two words", folder + "/in,]"));
    EXPECT_THAT(launch.env, ElementsAre(Pair("A", "\"1\""), Pair("LD_BIND_NOW", "1"), Pair("TOUR", "é fast")));
    EXPECT_EQ(configuration.breakpoints, std::vector<Breakpoint>{{.kind = BreakpointKind::ApiError}});
    EXPECT_THAT(notes, ElementsAre(HasSubstr("quotes stay"), StartsWith("envFile, line 5"), StartsWith("logFile")));
    EXPECT_TRUE(configuration.isUnconfirmed);
    EXPECT_THAT(client::commandsOf(configuration, target),
                ElementsAre(StartsWith("Build: "), HasSubstr("software_preemption"), "In cuda-gdb: shell touch ran",
                            "Environment: LD_BIND_NOW=1"));
}

TEST_F(LaunchJson, CppdbgKeepsItsSemicolonsAndTakesTheOpenFile) {
    const auto [configuration, target, notes] = imported(1, "/src/a.b.cu");
    EXPECT_EQ(configuration.launch.program, "/src/a.b");
    EXPECT_EQ(configuration.launch.cwd, folder + "/data");
    EXPECT_THAT(configuration.launch.args, ElementsAre("a;b", "", "7"));
    EXPECT_THAT(configuration.launch.commands, ElementsAre("set disassembly-flavor intel"));
    EXPECT_EQ(configuration.cudaGdb, "/opt/cuda/bin/cuda-gdb");
    EXPECT_EQ(configuration.breakpoints.at(0).function, "main");
    EXPECT_THAT(notes, ElementsAre());
    EXPECT_THAT(imported(1).notes, testing::Contains("${fileDirname}: no source is open, so it is left as it is."));
}

TEST_F(LaunchJson, ServerBecomesATargetAndTheRestIsListed) {
    const auto file = *client::readConfigFile(path);
    EXPECT_THAT(file.skipped, ElementsAre(HasSubstr("attaches"), HasSubstr("debugpy")));
    EXPECT_THAT(file.configurations.at(2).notes, ElementsAre(StartsWith("target.connectCommands")));
    client::Settings settings;
    client::addTo(settings, file);
    client::addTo(settings, file);
    ASSERT_EQ(settings.configurations.size(), 3U);
    settings.active = 1;
    EXPECT_EQ(settings.target().cudaGdb, "") << "it is not used before the user has agreed";
    settings.active = 2;
    EXPECT_EQ(settings.target().server, (DebugServer{"127.0.0.1:2345", "/sys root"}));
    EXPECT_THAT(settings.configuration().launch.args, ElementsAre("a", "b", "c d"));
    EXPECT_FALSE(settings.configuration().isUnconfirmed);
}

TEST_F(LaunchJson, NamesMayHoldColonsAndBadFilesAreRefusedByCause) {
    EXPECT_EQ(client::chooseConfiguration(path + ":CUDA C++: Launch")->configuration.name, "CUDA C++: Launch");
    EXPECT_THAT(client::chooseConfiguration(path + ":other").error().message,
                HasSubstr("It has \"CUDA C++: Launch\", "));
    EXPECT_THAT(client::chooseConfiguration(path + "x").error().message, HasSubstr("no such file"));
    for (const auto& [text, cause] :
         {std::pair("{\n\n\"configurations\": [{]}", "line 3"),
          {"", "JSON"},
          {"/*", "JSON"},
          {"[1]", "no list"},
          {R"({"configurations": [3, {"type": "cppdbg", "program": []}]})", "names no program"}})
        EXPECT_THAT(client::readConfigFile(writeFile(path, text)).error().message,
                    testing::AllOf(StartsWith(path.toStdString()), HasSubstr(cause)));
}

TEST_F(LaunchJson, WarpglassSettingsFromElsewhereAreNotTrustedEither) {
    client::Settings settings;
    settings.configuration() = {.launch = {.program = "/bin/app", .build = "make"}, .target = "far"};
    settings.targets = {{.name = "far", .prefix = {"srun"}}};
    ASSERT_TRUE(client::SettingsFile(path).save(settings));
    const auto chosen = imported(0);
    EXPECT_TRUE(chosen.configuration.isUnconfirmed);
    EXPECT_THAT(client::commandsOf(chosen.configuration, chosen.target), ElementsAre("Build: make", "Prefix: srun"));
    client::Settings own;
    client::addTo(own, *client::readConfigFile(path));
    EXPECT_THAT(own.targets, ElementsAre());
}

} // namespace warpglass::test
