#include "protocol/EditorMessages.h"
#include "support/Driver.h"
#include "support/StandIns.h"
#include "support/Tour.h"

#include <QDir>
#include <QProcess>
#include <gmock/gmock.h>

namespace warpglass::test {
namespace {

namespace dap = protocol::dap;

/// An editor's side of the protocol: standard requests only.
class Editor {
public:
    Editor() {
        m_agent.listen<protocol::StoppedEvent>([this](const auto& event) { m_stop = event; });
        m_agent.listen<protocol::TerminatedEvent>([this](const auto& event) { m_ending = event; });
    }

    template <typename Request>
    typename Request::Reply ask(const Request& request) {
        std::optional<Result<typename Request::Reply>> reply;
        m_agent.send(request, nullptr, [&](const auto& answer) { reply = answer; });
        waitUntil(Request::name, [&] { return reply.has_value(); });
        if (!*reply)
            throw std::runtime_error(reply->error().message);
        return **reply;
    }

    protocol::StoppedEvent nextStop() {
        waitUntil("a stop", [&] { return m_stop.has_value(); });
        return *std::exchange(m_stop, std::nullopt);
    }

    Ending ending() {
        waitUntil("the end", [&] { return m_ending.has_value(); });
        return *m_ending;
    }

private:
    client::AgentConnection m_agent{productProgram("warpglass-agent")};
    std::optional<protocol::StoppedEvent> m_stop;
    std::optional<Ending> m_ending;
};

} // namespace

TEST(Editor, KernelsStackGoesOnIntoItsLaunch) {
    const ScopedVariable recording(
        "WARPGLASS_REPLAY", QDir("tests/recordings").absoluteFilePath("FocusMovesBetweenTheGpuAndHostThreads.mi.xz"));
    const ScopedVariable maps("WARPGLASS_REPLAY_MAPS", freshFolder() + "/maps");
    Editor editor;
    editor.ask(dap::Initialize{});
    editor.ask(protocol::LaunchRequest{{}, {builtSample("big_grid"), {"2"}}, "", testProgram("replay-gdb")});
    editor.ask(dap::SetBreakpoints{.source = {projectFile("samples/big_grid.cu")},
                                   .breakpoints = {{.line = 22, .condition = "blockIdx.x==1 && threadIdx.x==77"}}});
    editor.ask(protocol::ConfigurationDone{});
    const auto frames = editor.ask(dap::StackTrace{.threadId = editor.nextStop().threadId}).stackFrames;
    ASSERT_GE(frames.size(), 3U);
    EXPECT_EQ(frames[0].line, 22);
    EXPECT_EQ(frames[1].presentationHint, "label");
    EXPECT_EQ(editor.ask(dap::Scopes{.frameId = frames[0].id}).scopes.size(), 1U);
    EXPECT_EQ(editor.ask(dap::Scopes{.frameId = frames[2].id}).scopes.size(), 0U);
    EXPECT_THROW(editor.ask(dap::Evaluate{.expression = "n", .frameId = frames[2].id}), std::runtime_error);
}

TEST(Editor, DebugsHostCodeWithStandardRequests) {
    const int line = tourLine("callee");
    Editor editor;
    EXPECT_TRUE(editor.ask(dap::Initialize{}).supportsConfigurationDoneRequest);
    editor.ask(protocol::LaunchRequest{{}, {testProgram("host_tour")}, "", cudaGdbUnderTest()});
    editor.ask(dap::SetBreakpoints{.source = {projectFile("tests/programs/host_tour.cpp")},
                                   .breakpoints = {{.line = line, .condition = "number == 3"}}});
    editor.ask(protocol::ConfigurationDone{});
    const auto stop = editor.nextStop();
    EXPECT_EQ(stop.reason, "breakpoint");

    const auto frames = editor.ask(dap::StackTrace{.threadId = stop.threadId}).stackFrames;
    EXPECT_EQ(frames.at(0).line, line);
    EXPECT_EQ(editor.ask(dap::Evaluate{.expression = "total", .frameId = frames.at(1).id}).result, "9");
    const auto scope = editor.ask(dap::Scopes{.frameId = frames.at(0).id}).scopes.at(0);
    EXPECT_EQ(editor.ask(dap::Variables{.variablesReference = scope.variablesReference}).variables.at(1).value, "3");
    editor.ask(protocol::Next{{}, {.threadId = stop.threadId}});
    EXPECT_EQ(editor.nextStop().stop.focus.frame.line, line + 1);
}

TEST(Editor, SeesTheGpuThreadOfADump) {
    Editor editor;
    editor.ask(protocol::LaunchRequest{.dump = sampleDump("big_grid_2"), .cudaGdb = cudaGdbUnderTest()});
    EXPECT_EQ(editor.nextStop().threadId, editor.ask(dap::Threads{}).threads.at(0).id);
    const auto tile = editor.ask(dap::Evaluate{.expression = "tile"});
    EXPECT_EQ(tile.indexedVariables, 256U);
    const auto page =
        editor.ask(dap::Variables{.variablesReference = tile.variablesReference, .start = 250, .count = 100});
    EXPECT_EQ(page.variables.size(), 6U);
    EXPECT_EQ(page.variables.at(0).value, "250");
}

TEST(Editor, TraceThatCannotStartEndsWithItsCause) {
    const auto folder = freshFolder();
    Editor editor;
    protocol::LaunchRequest request{.cudaGdb = cudaGdbUnderTest(), .tool = Tool::Trace};
    request.program = "/bin/true";
    request.cwd = folder.toStdString();
    editor.ask(request);
    ASSERT_TRUE(QDir().rmdir(folder));
    EXPECT_THROW(editor.ask(protocol::ConfigurationDone{}), std::runtime_error);
    EXPECT_THAT(editor.ending().failure.value_or(""), testing::HasSubstr("No such file or directory"));
}

TEST(Agent, ReadThatWaitsForTheNextStopStaysCancelled) {
    client::AgentConnection agent{productProgram("warpglass-agent")};
    agent.send(protocol::LaunchRequest{{}, {testProgram("host_tour"), {"spin"}}, "", cudaGdbUnderTest()});
    agent.send(protocol::ConfigurationDone{});
    std::optional<Result<Snapshot>> reply;
    protocol::TakeSnapshot read;
    read.afterStop = true;
    agent.send(protocol::Cancel{.requestId = agent.send(read, nullptr, [&](const auto& answer) { reply = answer; })});
    agent.send(protocol::Pause{});
    waitUntil("the reply", [&] { return reply.has_value(); });
    ASSERT_FALSE(*reply);
    EXPECT_EQ(reply->error().kind, ErrorKind::Cancelled);
}

TEST(Agent, AnswersBadRequestsAndQuitsOnWhatIsNotTheProtocol) {
    QProcess agent;
    agent.start(productProgram("warpglass-agent"), {});
    for (const QByteArray body : {R"({"seq":1,"type":"request","command":"nosuch"})",
                                  R"({"seq":2,"type":"request","command":"launch","arguments":{"args":[1]}})", "{oops"})
        agent.write("Content-Length: " + QByteArray::number(body.size()) + "\r\n\r\n" + body);
    ASSERT_TRUE(agent.waitForFinished());
    const auto answers = agent.readAllStandardOutput().toStdString();
    EXPECT_THAT(answers, testing::HasSubstr("no request named"));
    EXPECT_THAT(answers, testing::HasSubstr("args[0] must be a string"));
    EXPECT_EQ(agent.exitCode(), 2);
}

} // namespace warpglass::test
