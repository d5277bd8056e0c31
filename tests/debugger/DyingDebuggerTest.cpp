// A stand-in for cuda-gdb dies at moments that the seeded kills reach only rarely.
#include "client/Strings.h"
#include "debugger/Host.h"
#include "support/CliReport.h"

namespace warpglass::test {
namespace {

/// Returns a stand-in that agrees to every command before the fatal one. There it runs `lastAct`, and is killed.
std::string cudaGdbDyingAt(const QString& command, const QString& lastAct = "true") {
    const QString script = R"(#!/bin/bash
while read -r line; do
    case $line in
    *%1*) %2; kill -KILL $$ ;;
    esac
    echo "${line%%[!0-9]*}^done"
done
)";
    return executable(freshFolder() + "/cuda-gdb", script.arg(command, lastAct).toUtf8());
}

} // namespace

// Like the child that cuda-gdb forks for the program, this one leaves the process group.
TEST_F(Host, ChildIsEndedWhenCudaGdbDiesWhileStartingIt) {
    const auto idFile = freshFolder() + "/id";
    const QString startChild =
        R"(setsid bash -c 'echo $$ >%1; exec sleep 200' &>/dev/null & until [ -s %1 ]; do sleep 0.01; done)";
    driver.launch({{}, {tour}, "", cudaGdbDyingAt("-exec-run", startChild.arg(idFile))});
    EXPECT_THAT(driver.ending().value().failure.value(), testing::HasSubstr("cuda-gdb was ended by signal 9"));
    const auto child = readFile(idFile).trimmed().toLongLong();
    ASSERT_GT(child, 0);
    EXPECT_NO_THROW(waitUntil("the child to end", [&] { return !isAlive(child); }));
}

// The agent reports the end of the run first, and the failure of its launch afterwards.
TEST_F(Host, FailureOfOneLaunchDoesNotEndTheNext) {
    auto& session = driver.session();
    std::optional<std::string> failure;
    const auto startAgain = [&](const Ending& ending) {
        failure = ending.failure;
        session.launch({{}, {tour, {"spin"}}, "", cudaGdbUnderTest()});
    };
    QObject::connect(&session, &client::DebugSession::ended, &session, startAgain, Qt::SingleShotConnection);
    driver.breakAt(inTour("call"));
    driver.launch({{}, {tour}, "", cudaGdbDyingAt("-break-insert")});
    EXPECT_THAT(failure.value(), testing::HasSubstr("cuda-gdb was ended by signal 9"));
    EXPECT_EQ(driver.takeRefusal(), "");
    EXPECT_EQ(driver.line(), tourLine("call"));
}

} // namespace warpglass::test
