#include "agent/Agent.h"
#include "base/Text.h"
#include "protocol/EditorMessages.h"

#include <algorithm>
#include <span>

namespace warpglass::agent {
namespace {

using engine::Engine;
namespace dap = protocol::dap;

/// A frame's id is its thread's id times this, plus its level.
constexpr int framesPerThread = 1000;
/// The levels from this one on stand for the host's calls that launched the kernel. Those have returned since.
constexpr int firstLaunchLevel = 600;

/// The most elements in one response. An editor that asks for more at once gets ranges, which it can open in turn.
constexpr std::uint64_t mostElements = 100'000;

/// The numbers by which an editor asks for a frame's locals or a variable's children, until the program moves.
class References {
public:
    struct Target {
        std::optional<int> frameId;
        std::optional<Variable> variable; ///< Absent for the locals.
        std::uint64_t firstElement = 0;   ///< For a range of an array, whose length is then in `Variable::children`.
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
    const auto& format = agent.reporter().editorFormat();
    for (const auto& each : requested) {
        Breakpoint wanted{.kind = kind,
                          .file = file,
                          .line = kind == BreakpointKind::Line ? format.lineFromEditor(each.line) : 0,
                          .function = each.name,
                          .condition = each.condition,
                          .logMessage = each.logMessage};
        const auto kept = std::find_if(old.begin(), old.end(), [&](const Breakpoint& was) {
            // An editor may put several on one line, and each needs an id of its own.
            return was.kind == kind && was.file == file && was.line == wanted.line && was.function == each.name &&
                   std::ranges::count(all, was.id, &Breakpoint::id) == 0;
        });
        wanted.id = kept != old.end() ? kept->id : BreakpointId{++highestId};
        all.push_back(wanted);
    }
    WG_CHECK(agent.setBreakpoints(all));
    for (auto wanted = all.end() - std::ssize(requested); wanted != all.end(); ++wanted)
        reply.breakpoints.push_back(agent.reporter().editorView(wanted->id));
    return reply;
}

Result<dap::ThreadList> threads(Agent& agent) {
    if (agent.run() != nullptr && agent.run()->engine() == nullptr)
        return dap::ThreadList{{{1, "Program"}}};
    WG_TRY(current, agent.session());
    auto& session = *current;
    if (session.state() != engine::State::Stopped)
        return dap::ThreadList{{{1, "Program"}}};
    WG_TRY(snapshot, snapshotOf(session, {.stack = true, .kernels = true}));
    dap::ThreadList list;
    if (anyResident(snapshot.kernels))
        list.threads.push_back({dap::gpuThreadId, "GPU thread in focus"});
    for (const auto& thread : snapshot.hostThreads)
        list.threads.push_back({thread.id, concat("Host thread ", thread.id, " ", thread.name)});
    return list;
}

Result<dap::FrameList> stackTrace(Engine& session, const EditorFormat& format, const dap::StackTrace& request) {
    WG_CHECK(focusEditorThread(session, request.threadId));
    WG_TRY(snapshot, snapshotOf(session, {.stack = true}));
    std::vector<dap::StackFrame> all;
    const auto add = [&](int level, std::string name, const std::string& file, int line) -> dap::StackFrame& {
        return all.emplace_back(dap::StackFrame{.id = request.threadId * framesPerThread + level,
                                                .name = std::move(name),
                                                .source = format.sourceOf(file),
                                                .line = line > 0 ? format.lineToEditor(line) : 0,
                                                .column = line > 0 ? format.firstColumn() : 0});
    };
    for (const auto& frame : snapshot.stack)
        add(frame.level, frame.name(), frame.file, frame.line).instructionPointerReference = toHex(frame.address);
    int level = firstLaunchLevel;
    if (!snapshot.launchedFrom.empty())
        add(level++, "Launched from", "", 0).presentationHint = "label";
    for (auto call = snapshot.launchedFrom.begin(); call != snapshot.launchedFrom.end() && level < framesPerThread;
         ++call)
        add(level++, call->function, call->file, call->line).presentationHint = "subtle";
    const auto wanted = std::span(all).subspan(std::min<std::size_t>(request.startFrame, all.size()));
    const auto count = request.levels > 0 ? std::min<std::size_t>(request.levels, wanted.size()) : wanted.size();
    return dap::FrameList{{wanted.begin(), wanted.begin() + static_cast<std::ptrdiff_t>(count)}, all.size()};
}

/// How many of the children the request asks for. With no count, that is all from its start on.
std::uint64_t countWanted(const dap::Variables& request, std::uint64_t children) {
    const auto rest = children - std::min(request.start, children);
    return request.count == 0 ? rest : std::min(rest, request.count);
}

dap::VariableList rangesOf(References& references, References::Target array, std::uint64_t first, std::uint64_t count) {
    constexpr std::uint64_t fanOut = 100;
    auto step = mostElements / 10;
    while (count / step > fanOut * fanOut)
        step *= fanOut;
    dap::VariableList list;
    for (std::uint64_t done = 0; done < count; done += array.variable->children) {
        array.firstElement = first + done;
        const auto length = array.variable->children = std::min(step, count - done);
        list.variables.push_back({.name = concat("[", first + done, "..", first + done + length - 1, "]"),
                                  .variablesReference = references.add(array),
                                  .indexedVariables = length});
    }
    return list;
}

Result<dap::VariableList> elementsOf(Engine& session, Supervisor& supervisor, References& references,
                                     const References::Target& array, const dap::Variables& request) {
    const auto first = array.firstElement + request.start;
    const auto count = request.filter == "named" ? 0 : countWanted(request, array.variable->children);
    if (count > mostElements)
        return rangesOf(references, array, first, count);
    dap::VariableList list;
    // A snapshot gives one page of elements at most.
    while (list.variables.size() < count) {
        if (supervisor.isCancelled())
            return cancelled();
        const auto done = list.variables.size();
        WG_TRY(snapshot, snapshotOf(session, {.pages = {{array.variable->expression, first + done, count - done}}}));
        if (snapshot.pages[0].variables.empty())
            return badInput(concat("Element ", first + done, " of ", array.variable->name, " cannot be read."));
        for (const auto& element : snapshot.pages[0].variables)
            list.variables.push_back(references.describe(element, array.frameId));
    }
    return list;
}

Result<dap::VariableList> variables(Engine& session, Supervisor& supervisor, References& references,
                                    const dap::Variables& request) {
    WG_TRY(target, references.find(request.variablesReference));
    if (target.frameId)
        WG_CHECK(focusEditorFrame(session, *target.frameId));
    if (target.variable && target.variable->shape == VariableShape::Array)
        return elementsOf(session, supervisor, references, target, request);
    if (request.filter == "indexed")
        return dap::VariableList{};
    SnapshotRequest wanted{.locals = !target.variable};
    if (target.variable)
        wanted.pages.push_back({target.variable->expression});
    WG_TRY(snapshot, snapshotOf(session, wanted));
    const auto& all = target.variable ? snapshot.pages[0].variables : snapshot.locals;
    dap::VariableList list;
    for (std::uint64_t index = 0; index < countWanted(request, all.size()); ++index)
        list.variables.push_back(references.describe(all[request.start + index], target.frameId));
    return list;
}

Result<dap::Evaluation> evaluate(Engine& session, References& references, const dap::Evaluate& request) {
    if (request.frameId)
        WG_CHECK(focusEditorFrame(session, *request.frameId));
    WG_TRY(snapshot, snapshotOf(session, {.watches = {request.expression}}));
    const auto& variable = snapshot.watches[0];
    if (variable.value.state == ValueState::Unreadable)
        return badInput(variable.value.text);
    const auto info = references.describe(variable, request.frameId);
    return dap::Evaluation{info.value, info.type, info.variablesReference, info.indexedVariables, info.memoryReference};
}

} // namespace

Status focusEditorThread(Engine& session, int threadId, std::optional<int> frame) {
    WG_CHECK(session.moveFocus(threadId == dap::gpuThreadId ? FocusTarget{} : FocusTarget{.hostThread = threadId}));
    if (frame)
        WG_CHECK(session.moveFocus(FocusTarget{.frame = frame}));
    return Done{};
}

Status focusEditorFrame(Engine& session, int frameId) {
    if (frameId % framesPerThread >= firstLaunchLevel)
        return badInput("That call launched the kernel, and its variables were not kept.");
    return focusEditorThread(session, frameId / framesPerThread, frameId % framesPerThread);
}

void addEditorHandlers(Router& router, Agent& agent) {
    const auto references = std::make_shared<References>(agent.reporter());
    router.on<dap::Initialize>([&](const auto& request) -> Result<dap::Capabilities> {
        agent.reporter().setEditorFormat(EditorFormat(request));
        return dap::Capabilities{};
    });
    router.on<dap::SetBreakpoints>([&](const auto& request) {
        return replaceGroup(agent, BreakpointKind::Line, pathOfUri(request.source.path), request.breakpoints);
    });
    router.on<dap::SetFunctionBreakpoints>(
        [&](const auto& request) { return replaceGroup(agent, BreakpointKind::Function, "", request.breakpoints); });
    router.on<dap::SetExceptionBreakpoints>([](const auto&) -> Status { return Done{}; });
    router.on<dap::Threads>([&](const auto&) { return threads(agent); });
    agent.onSession<dap::StackTrace>(router, [&agent](Engine& session, const auto& request) {
        return stackTrace(session, agent.reporter().editorFormat(), request);
    });
    router.on<dap::Scopes>([references](const auto& request) -> Result<dap::ScopeList> {
        if (request.frameId % framesPerThread >= firstLaunchLevel)
            return dap::ScopeList{};
        return dap::ScopeList{{{"Locals", references->add({request.frameId})}}};
    });
    agent.onSession<dap::Variables>(router, [references, &agent](Engine& session, const auto& request) {
        return variables(session, agent.reporter(), *references, request);
    });
    agent.onSession<dap::Evaluate>(
        router, [references](Engine& session, const auto& request) { return evaluate(session, *references, request); });
}

} // namespace warpglass::agent
