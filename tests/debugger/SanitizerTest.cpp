#include "explain/SanitizerLog.h"
#include "support/CliReport.h"

namespace warpglass::test {
namespace {

/// Runs `check` with a stand-in for Compute Sanitizer, which lists these options in its help and otherwise runs the
/// script. In the script, $4 is the log.
CliResult checkWithStandIn(const QByteArray& help, const QByteArray& script) {
    const auto folder = freshFolder();
    executable(folder + "/compute-sanitizer",
               "#!/bin/sh\n[ \"$1\" = --help ] && exec echo '" + help + "'\n" + script + "\n");
    return runCli(
        {"check", "--json", "--cuda-gdb", executable(folder + "/cuda-gdb", "#!/bin/sh\n"), "--", "/bin/true"});
}

const QByteArray writeCleanLog = R"(printf '========= COMPUTE-SANITIZER\n========= ERROR SUMMARY: 0 errors\n' >"$4")";

} // namespace

TEST(Sanitizer, GetsOnlyTheOptionsThatItsVersionHas) {
    const auto script = "echo \"$@\"; " + writeCleanLog;
    const auto old = checkWithStandIn("--tool --log-file --print-limit", script);
    EXPECT_EQ(old.status, 0) << old.errors;
    EXPECT_THAT(json::parse(old.output)["output"], testing::EndsWith("--target-processes all /bin/true\n"));
    EXPECT_THAT(json::parse(checkWithStandIn("--strip-paths arg --backtrace-short arg", script).output)["output"],
                testing::EndsWith("--strip-paths no --backtrace-short no /bin/true\n"));
}

TEST(Sanitizer, OneThatDoesNotStartIsAFailure) {
    const auto result = checkWithStandIn("", "echo 'unrecognised option'; exit 255");
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.errors, testing::HasSubstr("Compute Sanitizer ended with status 255"));
    const auto report = json::parse(result.output);
    EXPECT_EQ(report["output"], "unrecognised option\n");
    EXPECT_EQ(report["exitCode"], json());
}

TEST(Sanitizer, ProgramsOwnExitStatusIsNoFailure) {
    const auto result = checkWithStandIn("", writeCleanLog + "; exit 3");
    EXPECT_EQ(result.status, 0) << result.errors;
    EXPECT_EQ(json::parse(result.output)["exitCode"], 3);
}

TEST(Sanitizer, RealOneThatHasCheckedNothingIsAFailure) {
    const auto result = runCli({"check", "--", "/bin/true"});
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.errors, testing::HasSubstr("has checked nothing"));
}

TEST(Sanitizer, ItsOwnErrorsAreNotMistakesInTheProgram) {
    for (const std::string complaint : {"Error: Device not supported", "Internal Sanitizer Error: It lost a launch"}) {
        const auto log = "========= COMPUTE-SANITIZER\n========= " + complaint + "\n========= ERROR SUMMARY: 1 error\n";
        EXPECT_THAT(explain::sanitizerFindings(Tool::Memcheck, log), testing::IsEmpty());
        EXPECT_THAT(explain::sanitizerFailure(log, 0).value_or(""), testing::HasSubstr(complaint));
    }
}

TEST(Sanitizer, PlacesAreReadInTheFormOfOlderVersions) {
    const auto findings = explain::sanitizerFindings(Tool::Memcheck, R"(========= COMPUTE-SANITIZER
========= Invalid __global__ write of size 4 bytes
=========     at 0x70 in /usr/include/c++/12/bits/move.h:9:std::swap(int &, int &)
=========     by thread (3,0,0) in block (1,0,0)
=========     Device Frame:/src/sort.cu:21:maths::sort(int *) [0x30]
=========
========= Program hit cudaErrorInvalidValue (error 1) due to "invalid argument" on CUDA API call to cudaFree.
=========     Saved host backtrace up to driver entry point at error
=========     Host Frame: [0x441886]
=========                in /lib/libcuda.so.1
=========     Host Frame:/src/sort.cu:40:main [0x8e1c]
=========                in /src/sort
=========
========= Error: Race reported between Write access at 0x2c0 in /src/sort.cu:11:flip(int *)
=========     and Read access at 0x3e0 in /src/sort.cu:12:flip(int *) [256 hazards]
)");
    Words places;
    for (const auto& finding : findings)
        places.push_back(finding.file + ":" + std::to_string(finding.line));
    ASSERT_THAT(places, testing::ElementsAre("/src/sort.cu:21", "/src/sort.cu:40", "/src/sort.cu:11"));
    EXPECT_THAT(findings[2].message, testing::HasSubstr("and Read access at sort.cu:12"));
}

} // namespace warpglass::test
