#pragma once

#include "agent/Machine.h"
#include "agent/Reporter.h"
#include "agent/Router.h"
#include "engine/Engine.h"
#include "platform/InputPipe.h"

namespace warpglass::agent {

/// What outlives a session: the connection, and the breakpoints that the next session starts with.
class Agent {
public:
    /// Serves requests until the front end goes. Returns the exit status.
    int serve();
    void quit() { m_quitting = true; }

    platform::EventLoop& loop() { return m_loop; }
    Wire& wire() { return m_wire; }
    Reporter& reporter() { return m_reporter; }
    Machine& machine() { return m_machine; }
    cudagdb::CudaGdbEngine::Context context(const std::string& cudaGdb) {
        return m_machine.context(m_reporter, cudaGdb);
    }

    /// Whatever is under way or has last ended, or null.
    engine::Run* run() { return m_run.get(); }
    /// Fails unless something is being debugged.
    Result<engine::Engine*> session();
    Status adopt(std::unique_ptr<engine::Run> started);
    /// Makes a pipe for the next program's input, which lasts until `endSession`, and returns its path.
    Result<std::string> openInputPipe();
    /// Null while the program reads its terminal.
    platform::InputPipe* inputPipe() { return m_inputPipe.get(); }
    /// A failure that is the cause goes to the front end with the end, which comes before any response.
    void endSession(const Status& cause = Done{});

    const std::vector<Breakpoint>& breakpoints() const { return m_breakpoints; }
    Status setBreakpoints(std::vector<Breakpoint> breakpoints);

    /// Registers a handler that needs a session, which it gets as its first argument.
    template <typename Request, typename Handler>
    void onSession(Router& router, Handler handler) {
        router.on<Request>([this, handler](const Request& request) -> decltype(handler(*m_run->engine(), request)) {
            WG_TRY(current, session());
            return handler(*current, request);
        });
    }

private:
    bool isRunning() const { return m_run && m_run->state() == engine::State::Running; }
    void followSession();

    platform::EventLoop m_loop;
    Wire m_wire{m_loop};
    Reporter m_reporter{m_wire, m_loop};
    Machine m_machine{m_loop, m_reporter};
    std::vector<Breakpoint> m_breakpoints;
    std::unique_ptr<engine::Run> m_run;
    std::unique_ptr<platform::InputPipe> m_inputPipe;
    bool m_quitting = false;
};

void addLifecycleHandlers(Router& router, Agent& agent);
void addExecutionHandlers(Router& router, Agent& agent);
void addInspectionHandlers(Router& router, Agent& agent);
void addDoctorHandlers(Router& router, Agent& agent);
void addTargetHandlers(Router& router, Agent& agent);
void addEditorHandlers(Router& router, Agent& agent);
void addEditorMemoryHandlers(Router& router, Agent& agent);

/// Fails unless the program is stopped.
Result<Snapshot> snapshotOf(engine::Engine& session, const SnapshotRequest& request);

/// Moves the focus to the thread that an editor knows by this id, unless it is there already.
Status focusEditorThread(engine::Engine& session, int threadId, std::optional<int> frame = std::nullopt);

Status focusEditorFrame(engine::Engine& session, int frameId);

/// What an editor may hand to `readMemory`: an address, or where that does not tell the memory, "FRAME:EXPRESSION".
std::optional<std::string> memoryReferenceOf(const Variable& variable, std::optional<int> frameId);

} // namespace warpglass::agent
