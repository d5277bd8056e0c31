#include "base/Text.h"
#include "binary/LineTable.h"
#include "client/Strings.h"
#include "support/CliReport.h"

namespace warpglass::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

/// From a stand-in that writes the log that Compute Sanitizer wrote on an H100.
json findingsOfCheck(const std::string& tool, const std::string& log) {
    const auto folder = freshFolder();
    executable(folder + "/compute-sanitizer", "#!/bin/sh\necho \"$1 $2\"\nxz -dc \"$LOG\" >\"$4\"\n");
    const auto report =
        reportOf({"check", "--tool", tool, "--cuda-gdb", executable(folder + "/cuda-gdb", "#!/bin/sh\n"), "--env",
                  "LOG=" + projectFile(qt("tests/recordings/" + log + ".log.xz")), "--", "/bin/true"});
    EXPECT_EQ(report["output"], "--tool " + tool + "\n");
    return report["findings"];
}

json traceOfLog(const std::string& log, const std::string& then = "") {
    return traceOf({"/bin/sh", "-c", R"(printf %s "$0" >>"$WARPGLASS_TRACE_LOG"; )" + then, log});
}

} // namespace

TEST(Trace, ListsEachStreamAndExportsIt) {
    const auto path = freshFolder() + "/trace.json";
    const auto report = traceOf(recordedTrace("six_streams"), {"--out", path.toStdString()});
    std::map<std::string, std::set<int>> streams;
    for (const auto& launch : report["launches"])
        streams[launch["kernel"]].insert(launch["stream"].get<int>());
    EXPECT_EQ(streams["stamp"].size(), 6U);
    EXPECT_EQ(streams["tally"].size(), 1U);
    EXPECT_EQ(report["launches"][0]["gridDim"], json({256, 1, 1}));
    EXPECT_EQ(report["copies"].size(), 14U);
    EXPECT_EQ(codesIn(report), Words());
    const auto events = json::parse(readFile(path).toStdString()).at("traceEvents");
    EXPECT_EQ(std::ranges::count_if(events, [](const json& each) { return each["ph"] == "X"; }), 22);
}

TEST(Trace, TellsEachMistakeOnceAndListsNoRejectedLaunchAsRun) {
    const auto report = traceOf(recordedTrace("bad_calls"));
    EXPECT_THAT(codesIn(report), ElementsAre("launch-rejected", "launch-rejected", "api-error"));
    EXPECT_EQ(report["failedCalls"].size(), 5U);
    ASSERT_EQ(report["launches"].size(), 1U);
    EXPECT_EQ(report["launches"][0]["kernel"], "linger");
    EXPECT_THAT(traceOf(recordedTrace("silent_launch"))["findings"].at(0)["message"], HasSubstr("49152 bytes"));
}

TEST(Trace, KernelThatFaultedIsListedWithoutATime) {
    const auto report = traceOf(recordedTrace("cut_pointer"));
    EXPECT_EQ(report["launches"].at(0)["kernel"], "gather");
    EXPECT_EQ(report["launches"].at(0)["duration"], json());
    EXPECT_THAT(report["findings"].at(0)["message"], HasSubstr("An earlier kernel has faulted"));
}

TEST(Trace, FindsTheLineOfAFailedCall) {
    const auto program = builtSample("bad_calls");
    const auto bytes = readFile(qt(program)).toStdString();
    const auto table = binary::readLineTable(*binary::readElf(bytes));
    const int line = markedLine("samples/bad_calls.cu", "memory");
    const auto row = std::ranges::find_if(table.rows, [&](const auto& each) {
        return each.line == line && table.files[each.file].ends_with("bad_calls.cu");
    });
    ASSERT_NE(row, table.rows.end());
    const auto report = traceOfLog(concat("failed\t5\tcudaMalloc\t2\tout of memory\t0\t0,0,0\t0,0,0\t0\t\t\t",
                                          row->address + 1, "@", program, "\n"));
    EXPECT_EQ(report["findings"].at(0)["line"], line);
}

TEST(Trace, KeepsTheWholeLinesOfAProgramThatCrashes) {
    const auto report = traceOfLog("set\t10\t30\t1\t0\t7\t512\nnonsense\t\t\nkernel\t40\t5", "kill -SEGV $$");
    EXPECT_EQ(report["exitCode"], 139);
    EXPECT_EQ(report["copies"].at(0)["duration"], 20);
    EXPECT_EQ(report["launches"], json::array());
}

TEST(Check, GroupsEachToolsReportsAtTheUsersLine) {
    for (const std::string tool : {"memcheck", "racecheck", "initcheck", "synccheck"}) {
        const auto findings = findingsOfCheck(tool, "quiet_bugs_" + tool);
        ASSERT_EQ(findings.size(), 1U) << findings;
        EXPECT_EQ(findings[0]["code"], "sanitizer");
        EXPECT_EQ(findings[0]["line"], markedLine("samples/quiet_bugs.cu", qt(tool))) << findings;
    }
    EXPECT_THAT(findingsOfCheck("initcheck", "quiet_bugs_initcheck")[0]["message"], HasSubstr("64 such reports"));
}

TEST(Check, NamesTheThreadAndLeavesOutTheErrorsThatFollow) {
    const auto findings = findingsOfCheck("memcheck", "cut_pointer");
    ASSERT_EQ(findings.size(), 1U) << findings;
    EXPECT_THAT(findings[0]["message"],
                AllOf(HasSubstr("thread (37,0,0) of block (1,0,0)"), HasSubstr("nearest allocation")));
    EXPECT_EQ(findingsOfCheck("memcheck", "silent_launch").at(0)["line"],
              markedLine("samples/silent_launch.cu", "bad_launch"));
}

TEST(Check, RefusesAToolThatThereIsNot) {
    const auto result = runCli({"check", "--tool", "spellcheck", "--", "/bin/true"});
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.errors, HasSubstr("memcheck"));
}

} // namespace warpglass::test
