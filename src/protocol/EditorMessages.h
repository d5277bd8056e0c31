#pragma once

#include "protocol/Messages.h"

/// The standard requests and events that only editors need, named as in the Debug Adapter Protocol.
namespace warpglass::protocol::dap {

/// Editors see the focused GPU thread as one more thread, with this id.
constexpr int gpuThreadId = 1000000;

struct Capabilities {
    bool supportsConfigurationDoneRequest = true;
    bool supportsConditionalBreakpoints = true;
    bool supportsFunctionBreakpoints = true;
    bool supportsEvaluateForHovers = true;
    bool supportsTerminateRequest = true;
    bool supportsCancelRequest = true;
};

struct Initialize : Request<Capabilities> {
    static constexpr auto name = "initialize";
};

struct Source {
    std::string path;
};

struct RequestedBreakpoint {
    int line = 0;
    std::string name;
    std::string condition;
};

struct BreakpointInfo {
    int id = 0;
    bool verified = false;
    std::optional<int> line;
    std::optional<std::string> message;
};

struct BreakpointList {
    std::vector<BreakpointInfo> breakpoints;
};

struct SetBreakpoints : Request<BreakpointList> {
    static constexpr auto name = "setBreakpoints";
    Source source;
    std::vector<RequestedBreakpoint> breakpoints;
};

struct SetFunctionBreakpoints : Request<BreakpointList> {
    static constexpr auto name = "setFunctionBreakpoints";
    std::vector<RequestedBreakpoint> breakpoints;
};

struct Thread {
    int id = 0;
    std::string name;
};

struct ThreadList {
    std::vector<Thread> threads;
};

struct Threads : Request<ThreadList> {
    static constexpr auto name = "threads";
};

struct StackFrame {
    int id = 0;
    std::string name;
    std::optional<Source> source;
    int line = 0;
    int column = 0;
};

struct FrameList {
    std::vector<StackFrame> stackFrames;
};

struct StackTrace : Request<FrameList> {
    static constexpr auto name = "stackTrace";
    int threadId = 0;
};

struct Scope {
    std::string name;
    int variablesReference = 0;
    bool expensive = false;
};

struct ScopeList {
    std::vector<Scope> scopes;
};

struct Scopes : Request<ScopeList> {
    static constexpr auto name = "scopes";
    int frameId = 0;
};

struct VariableInfo {
    std::string name;
    std::string value;
    std::string type;
    int variablesReference = 0;
    std::optional<std::uint64_t> indexedVariables;
};

struct VariableList {
    std::vector<VariableInfo> variables;
};

struct Variables : Request<VariableList> {
    static constexpr auto name = "variables";
    int variablesReference = 0;
    std::uint64_t start = 0;
    std::uint64_t count = 0;
};

struct Evaluation {
    std::string result;
    std::string type;
    int variablesReference = 0;
    std::optional<std::uint64_t> indexedVariables;
};

struct Evaluate : Request<Evaluation> {
    static constexpr auto name = "evaluate";
    std::string expression;
    std::optional<int> frameId;
};

struct InitializedEvent {
    static constexpr auto name = "initialized";
};

struct ExitedEvent {
    static constexpr auto name = "exited";
    int exitCode = 0;
};

struct BreakpointEvent {
    static constexpr auto name = "breakpoint";
    std::string reason = "changed";
    BreakpointInfo breakpoint;
};

} // namespace warpglass::protocol::dap
