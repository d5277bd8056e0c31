#include "base/Base64.h"
#include "base/Text.h"
#include "cli/InputForwarder.h"
#include "client/Strings.h"
#include "engines/cudagdb/Toolkit.h"
#include "platform/FileDescriptor.h"
#include "support/CliReport.h"
#include "support/Tour.h"

#include <QProcess>
#include <random>
#include <unistd.h>

namespace warpglass::test {
namespace {

using testing::HasSubstr;

constexpr auto endedWell = "The program ended with status 0.\n";

/// Runs a shell script in which `cli` is warpglass-cli. Unlike QProcess, a shell can pass any bytes and descriptors.
std::string outputOfScript(const std::string& script) {
    const auto cli = joinArguments({productProgram("warpglass-cli").toStdString(), "--cuda-gdb",
                                    cudagdb::findCudaGdbs(cudaGdbUnderTest())->front()});
    const auto file = writeFile(freshFolder() + "/script",
                                QByteArray::fromStdString("exec </dev/null\n" + replaceAll(script, "cli ", cli + " ")));
    return outputOf("bash", {file}).toStdString();
}

std::string randomBytes(std::size_t count) {
    std::mt19937 random(1);
    std::string bytes(count, '\0');
    std::ranges::generate(bytes, [&] { return static_cast<char>(random()); });
    return bytes;
}

} // namespace

TEST(Bytes, PassInAndOutUnchanged) {
    const auto bytes = randomBytes(3'000'000) + "\xE9";
    EXPECT_TRUE(runCli({"run", "--", "cat"}, bytes).output == concat(bytes, "\n", endedWell));
    EXPECT_TRUE(runCli({"trace", "--", "cat"}, bytes).output == concat(bytes, "\n", endedWell));
}

TEST(Bytes, InputSurvivesRawModeAndItsEndIsFinal) {
    const std::string bytes = "a\x04\x16\x03\r\n";
    EXPECT_EQ(runCli({"run", "--", "sh", "-c", "stty raw </dev/tty; cat; cat"}, bytes).output, bytes + endedWell);
}

TEST(Bytes, TypedInputGoesToTheProgramsTerminalInEitherMode) {
    Driver driver;
    protocol::LaunchRequest request{{}, {"sh", {"-c", "head -c 3; stty raw; printf '<raw>'; head -c 2"}}};
    request.cudaGdb = cudaGdbUnderTest();
    request.echoInput = false;
    driver.session().launch(request);
    waitUntil("the start", [&] { return driver.session().state() == client::SessionState::Running; });
    driver.session().type("\x01\x7f\n");
    waitUntil("raw mode", [&] { return driver.output().ends_with("<raw>"); });
    driver.session().type("\x01\x7f");
    driver.settle();
    EXPECT_EQ(driver.output(), "\x01\x7f\n<raw>\x01\x7f");
}

TEST(Bytes, JsonHasTheOutputAsTextAndWhereThatDiffersInBase64) {
    // Long enough for a temporary file, with line ends and characters across every boundary between pieces.
    std::string text;
    while (text.size() < 10'000'000)
        text += "€\r\n😀\"x";
    for (const auto& bytes : {std::string("a\xE9"), text}) {
        const auto report = reportOf({"run", "--", "cat"}, 0, bytes, {"outputBase64"});
        EXPECT_TRUE(report["output"] == replaceAll(replaceAll(bytes, "\r\n", "\n"), "a\xE9", "a\uFFFD"));
        EXPECT_TRUE(report["outputBase64"] == toBase64(bytes));
    }
}

TEST(Bytes, HugeOutputAndUnreadInputTakeBoundedMemory) {
    // The program reports the peak memory of the agent and of warpglass-cli, which are its ancestors.
    const auto output = outputOfScript(R"(yes | cli run --json -- sh -c '
        head -c 100000000 /dev/zero | tr "\0" x
        up() { awk "/^PPid/ { print \$2 }" /proc/$1/status; }
        agent=$(up $PPID)
        awk "/^VmHWM/ { printf \" peak=%d,\", \$2 / 1024 }" /proc/$agent/status /proc/$(up $agent)/status' | tail -c 60)");
    const auto first = between(output, "peak=", ",").value_or("");
    const auto second = between(output, ", peak=", ",").value_or("");
    for (const auto megabytes : {first, second})
        EXPECT_LT(parseNumber<int>(megabytes).value_or(1000), 70) << output;
}

TEST(Bytes, OutputThatCannotBeKeptEndsTheRunWithItsCauseAndJson) {
    const auto errors = freshFolder().toStdString() + "/errors";
    for (const auto& [obstacle, cause] : {std::pair("export TMPDIR=/no/such/folder", "does not exist"),
                                          {"trap '' XFSZ; ulimit -f 4096", "cannot be written"}}) {
        const auto report = json::parse(outputOfScript(
            concat(obstacle, "; cli run --json -- seq 3000000 2>", errors, "; echo status $? >>", errors)));
        EXPECT_GT(report["output"].get<std::string>().size(), 8'000'000U);
        EXPECT_THAT(readFile(qt(errors)).toStdString(), testing::AllOf(HasSubstr(cause), HasSubstr("status 1")));
    }
}

TEST(Bytes, OutputThatCannotBeWrittenIsAnError) {
    EXPECT_EQ(outputOfScript("cli run --json -- true 2>&1 >/dev/full; echo $?"),
              "warpglass-cli: Standard output cannot be written: No space left on device.\n1\n");
    EXPECT_EQ(outputOfScript("(cli run -- yes | head -n 1; echo ${PIPESTATUS[0]}) 2>&1"),
              "y\nwarpglass-cli: Standard output cannot be written: Broken pipe.\n1\n");
}

TEST(Bytes, RemoteAgentWaitsForASlowReaderOfTheOutput) {
    // The reader begins after the agent would have given up on a silent front end.
    EXPECT_EQ(outputOfScript("cli run --prefix env -- seq 200000 | (sleep 13; tail -n 2)"),
              concat("200000\n", endedWell));
}

TEST(Bytes, ProgramThatIsRunAgainGetsItsInputAgain) {
    const auto bytes = replaceAll(toBase64(randomBytes(7'000'000)), "A", "\n");
    const platform::FileDescriptor ownInput(dup(STDIN_FILENO));
    QFile file(writeFile(freshFolder() + "/input", QByteArray::fromStdString(bytes)));
    ASSERT_TRUE(file.open(QIODevice::ReadOnly));
    dup2(file.handle(), STDIN_FILENO);
    Driver driver;
    const cli::InputForwarder forwarder(driver.session(), true);
    protocol::LaunchRequest request{{}, {"cmp", {"-", file.fileName().toStdString()}}};
    request.cudaGdb = cudaGdbUnderTest();
    request.pipeInput = true;
    for (int run = 1; run <= 2; ++run) {
        driver.launch(request);
        EXPECT_EQ(driver.ending()->exitCode, 0) << "run " << run << ": " << driver.output();
    }
    dup2(ownInput.number(), STDIN_FILENO);
}

TEST(Bytes, ArgumentsAndVariablesArriveUnchanged) {
    EXPECT_THAT(outputOfScript("cli run --env TOUR=\xFF -- " + shellQuote(testProgram("host_tour")) +
                               " show \xE9 -qmljsdebugger=x"),
                testing::AllOf(testing::StartsWith("[\xE9]\n[-qmljsdebugger=x]\n"), HasSubstr("TOUR=[\xFF]")));
    const auto inherited = outputOfScript("env a.b=\xE9 IFS=, OPTIND=5 LINES= cli run -- env");
    for (const char* variable : {"a.b=\xE9", "IFS=,", "OPTIND=5", "LINES="})
        EXPECT_THAT(split(inherited, '\n'), testing::Contains(variable));
}

TEST(Bytes, ZeroByteInAnArgumentIsRefused) {
    Driver driver;
    driver.launch("/bin/echo", {std::string("a\0b", 3)});
    EXPECT_THAT(driver.ending()->failure.value_or(""), HasSubstr("cannot hold a zero byte"));
}

TEST(Descriptors, ProgramHasThoseOfTheUserAndNoneOfOurs) {
    const auto alone = outputOfScript("ls -1 /proc/self/fd 7</dev/null");
    ASSERT_THAT(split(alone, '\n'), testing::Contains("7"));
    for (const char* command : {"run", "trace", "run --follow ls"}) {
        const auto program = contains(command, "follow") ? "sh -c 'ls -1 /proc/self/fd; :'" : "ls -1 /proc/self/fd";
        EXPECT_EQ(outputOfScript(concat("cli ", command, " -- ", program, " 7</dev/null")), alone + endedWell)
            << command;
    }
}

} // namespace warpglass::test
