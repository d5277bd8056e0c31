#include "agent/Agent.h"
#include "core/Text.h"
#include "protocol/EditorMessages.h"

#include <algorithm>

namespace warpglass::agent {
namespace {

using session::Session;
namespace dap = protocol::dap;

/// A frame's id is its thread's id times this, plus its level.
constexpr int framesPerThread = 1000;

/// The numbers by which an editor asks for a frame's locals or a variable's children, until the program moves.
class References {
public:
    struct Target {
        std::optional<int> frameId;
        std::optional<Variable> variable; ///< Absent for the locals.
    };

    explicit References(const Reporter& reporter) : m_reporter(reporter) {}

    int add(Target target) {
        dropIfStale();
        m_targets.push_back(std::move(target));
        return static_cast<int>(m_targets.size());
    }

    Result<Target> find(int reference) {
        dropIfStale();
        if (reference < 1 || reference > std::ssize(m_targets))
            return badInput("That variable is from an earlier stop.");
        return m_targets[static_cast<std::size_t>(reference) - 1];
    }

    dap::VariableInfo describe(const Variable& variable, std::optional<int> frameId) {
        return {.name = variable.name,
                .value = variable.value.markedText(),
                .type = variable.type,
                .variablesReference = variable.children > 0 ? add({frameId, variable}) : 0,
                .indexedVariables =
                    variable.shape == VariableShape::Array ? std::optional(variable.children) : std::nullopt,
                .memoryReference = memoryReferenceOf(variable, frameId)};
    }

private:
    void dropIfStale() {
        if (std::exchange(m_stop, m_reporter.stopCount()) != m_reporter.stopCount())
            m_targets.clear();
    }

    const Reporter& m_reporter;
    std::vector<Target> m_targets;
    unsigned m_stop = 0;
};

/// Replaces the breakpoints of one file, or those on functions. One that stays keeps its id and its hit count.
Result<dap::BreakpointList> replaceGroup(Agent& agent, BreakpointKind kind, const std::string& file,
                                         const std::vector<dap::RequestedBreakpoint>& requested) {
    const auto& old = agent.breakpoints();
    int highestId = 0;
    std::vector<Breakpoint> all;
    for (const auto& breakpoint : old) {
        highestId = std::max(highestId, static_cast<int>(breakpoint.id));
        if (breakpoint.kind != kind || breakpoint.file != file)
            all.push_back(breakpoint);
    }
    dap::BreakpointList reply;
    for (const auto& each : requested) {
        Breakpoint wanted{.kind = kind,
                          .file = file,
                          .line = each.line,
                          .function = each.name,
                          .condition = each.condition,
                          .logMessage = each.logMessage};
        const auto kept = std::find_if(old.begin(), old.end(), [&](const Breakpoint& was) {
            return was.kind == kind && was.file == file && was.line == each.line && was.function == each.name;
        });
        wanted.id = kept != old.end() ? kept->id : BreakpointId{++highestId};
        all.push_back(wanted);
    }
    WG_CHECK(agent.setBreakpoints(all));
    for (auto wanted = all.end() - std::ssize(requested); wanted != all.end(); ++wanted)
        reply.breakpoints.push_back(agent.reporter().editorView(wanted->id));
    return reply;
}

Result<dap::ThreadList> threads(Session& session, const dap::Threads& /*request*/) {
    if (session.state() != session::State::Stopped)
        return dap::ThreadList{{{1, "Program"}}};
    WG_TRY(snapshot, session.snapshot({.stack = true, .kernels = true}));
    dap::ThreadList list;
    if (anyResident(snapshot.kernels))
        list.threads.push_back({dap::gpuThreadId, "GPU thread in focus"});
    for (const auto& thread : snapshot.hostThreads)
        list.threads.push_back({thread.id, concat("Host thread ", thread.id, " ", thread.name)});
    return list;
}

Result<dap::FrameList> stackTrace(Session& session, const dap::StackTrace& request) {
    WG_CHECK(focusEditorThread(session, request.threadId));
    WG_TRY(snapshot, session.snapshot({.stack = true}));
    dap::FrameList list{.totalFrames = snapshot.stack.size()};
    for (const auto& frame : snapshot.stack) {
        if (std::cmp_less(frame.level, request.startFrame) ||
            (request.levels > 0 && list.stackFrames.size() == request.levels))
            continue;
        list.stackFrames.push_back(
            {.id = request.threadId * framesPerThread + frame.level,
             .name = frame.name(),
             .source = frame.file.empty() ? std::nullopt : std::optional(dap::Source{frame.file}),
             .line = frame.line,
             .column = frame.line > 0 ? 1 : 0,
             .instructionPointerReference = toHex(frame.address)});
    }
    return list;
}

Result<dap::VariableList> variables(Session& session, References& references, const dap::Variables& request) {
    WG_TRY(target, references.find(request.variablesReference));
    if (target.frameId)
        WG_CHECK(focusEditorFrame(session, *target.frameId));
    SnapshotRequest wanted{.locals = !target.variable};
    if (const auto& parent = target.variable) {
        PageRequest page{parent->expression};
        if (parent->shape == VariableShape::Array) {
            if (request.start >= parent->children || request.filter == "named")
                return dap::VariableList{};
            const auto rest = parent->children - request.start;
            page = {parent->expression, request.start, request.count == 0 ? rest : std::min(rest, request.count)};
        }
        wanted.pages.push_back(page);
    }
    WG_TRY(snapshot, session.snapshot(wanted));
    dap::VariableList list;
    for (const auto& variable : target.variable ? snapshot.pages[0].variables : snapshot.locals)
        list.variables.push_back(references.describe(variable, target.frameId));
    return list;
}

Result<dap::Evaluation> evaluate(Session& session, References& references, const dap::Evaluate& request) {
    if (request.frameId)
        WG_CHECK(focusEditorFrame(session, *request.frameId));
    WG_TRY(snapshot, session.snapshot({.watches = {request.expression}}));
    const auto& variable = snapshot.watches[0];
    if (variable.value.state == ValueState::Unreadable)
        return badInput(variable.value.text);
    const auto info = references.describe(variable, request.frameId);
    return dap::Evaluation{info.value, info.type, info.variablesReference, info.indexedVariables, info.memoryReference};
}

} // namespace

Status focusEditorThread(Session& session, int threadId, std::optional<int> frame) {
    WG_CHECK(session.moveFocus(threadId == dap::gpuThreadId ? FocusTarget{} : FocusTarget{.hostThread = threadId}));
    if (frame)
        WG_CHECK(session.moveFocus(FocusTarget{.frame = frame}));
    return Done{};
}

Status focusEditorFrame(Session& session, int frameId) {
    return focusEditorThread(session, frameId / framesPerThread, frameId % framesPerThread);
}

void addEditorHandlers(Router& router, Agent& agent) {
    const auto references = std::make_shared<References>(agent.reporter());
    router.on<dap::Initialize>([](const auto&) -> Result<dap::Capabilities> { return dap::Capabilities{}; });
    router.on<dap::SetBreakpoints>([&](const auto& request) {
        return replaceGroup(agent, BreakpointKind::Line, request.source.path, request.breakpoints);
    });
    router.on<dap::SetFunctionBreakpoints>(
        [&](const auto& request) { return replaceGroup(agent, BreakpointKind::Function, "", request.breakpoints); });
    router.on<dap::SetExceptionBreakpoints>([](const auto&) -> Status { return Done{}; });
    agent.onSession<dap::Threads>(router, threads);
    agent.onSession<dap::StackTrace>(router, stackTrace);
    router.on<dap::Scopes>([references](const auto& request) -> Result<dap::ScopeList> {
        return dap::ScopeList{{{"Locals", references->add({request.frameId})}}};
    });
    agent.onSession<dap::Variables>(router, [references](Session& session, const auto& request) {
        return variables(session, *references, request);
    });
    agent.onSession<dap::Evaluate>(router, [references](Session& session, const auto& request) {
        return evaluate(session, *references, request);
    });
}

} // namespace warpglass::agent
