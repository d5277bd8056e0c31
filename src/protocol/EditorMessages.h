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
    bool supportsLogPoints = true;
    bool supportsSteppingGranularity = true;
    bool supportsReadMemoryRequest = true;
    bool supportsDisassembleRequest = true;
};

struct Initialize : Request<"initialize", Capabilities> {
    bool linesStartAt1 = true;
    bool columnsStartAt1 = true;
    std::string pathFormat; ///< "path" or "uri".
};

struct Source {
    std::string path;
};

struct RequestedBreakpoint {
    int line = 0;
    std::string name;
    std::string condition;
    std::string logMessage;
};

struct BreakpointInfo {
    int id = 0;
    bool verified = false;
    std::optional<int> line;
    std::optional<std::string> message;
    std::optional<Source> source;
};

struct BreakpointList {
    std::vector<BreakpointInfo> breakpoints;
};

struct SetBreakpoints : Request<"setBreakpoints", BreakpointList> {
    Source source;
    std::vector<RequestedBreakpoint> breakpoints;
};

struct SetFunctionBreakpoints : Request<"setFunctionBreakpoints", BreakpointList> {
    std::vector<RequestedBreakpoint> breakpoints;
};

struct Thread {
    int id = 0;
    std::string name;
};

struct ThreadList {
    std::vector<Thread> threads;
};

struct Threads : Request<"threads", ThreadList> {};

struct StackFrame {
    int id = 0;
    std::string name;
    std::optional<Source> source;
    int line = 0;
    int column = 0;
    std::optional<std::string> instructionPointerReference;
    std::optional<std::string> presentationHint;
};

struct FrameList {
    std::vector<StackFrame> stackFrames;
    std::size_t totalFrames = 0;
};

struct StackTrace : Request<"stackTrace", FrameList> {
    int threadId = 0;
    std::size_t startFrame = 0;
    std::size_t levels = 0;
};

struct Scope {
    std::string name;
    int variablesReference = 0;
    bool expensive = false;
};

struct ScopeList {
    std::vector<Scope> scopes;
};

struct Scopes : Request<"scopes", ScopeList> {
    int frameId = 0;
};

struct VariableInfo {
    std::string name;
    std::string value;
    std::string type;
    int variablesReference = 0;
    std::optional<std::uint64_t> indexedVariables;
    std::optional<std::string> memoryReference;
};

struct VariableList {
    std::vector<VariableInfo> variables;
};

struct Variables : Request<"variables", VariableList> {
    int variablesReference = 0;
    std::uint64_t start = 0;
    std::uint64_t count = 0;
    std::string filter;
};

struct Evaluation {
    std::string result;
    std::string type;
    int variablesReference = 0;
    std::optional<std::uint64_t> indexedVariables;
    std::optional<std::string> memoryReference;
};

struct Evaluate : Request<"evaluate", Evaluation> {
    std::string expression;
    std::optional<int> frameId;
};

struct MemoryContent {
    std::string address;
    std::uint64_t unreadableBytes = 0;
    std::string data; ///< Base64.
};

struct ReadMemory : Request<"readMemory", MemoryContent> {
    std::string memoryReference;
    std::int64_t offset = 0;
    std::uint64_t count = 0;
};

struct DisassembledInstruction {
    std::string address;
    std::string instruction;
    std::optional<std::string> symbol;
    std::optional<Source> location;
    std::optional<int> line;
    std::optional<std::string> presentationHint;
};

struct InstructionList {
    std::vector<DisassembledInstruction> instructions;
};

struct Disassemble : Request<"disassemble", InstructionList> {
    std::string memoryReference;
    std::int64_t offset = 0;
    int instructionOffset = 0;
    unsigned instructionCount = 0;
};

/// Some editors send this whatever the capabilities say, so it is accepted and ignored. Faults always stop the program.
struct SetExceptionBreakpoints : Request<"setExceptionBreakpoints"> {};

struct InitializedEvent {
    static constexpr auto name = "initialized";
};

struct ExitedEvent {
    static constexpr auto name = "exited";
    int exitCode = 0;
};

struct ThreadEvent {
    static constexpr auto name = "thread";
    int threadId = 0;
    std::string reason = "started";
};

struct BreakpointEvent {
    static constexpr auto name = "breakpoint";
    std::string reason = "changed";
    BreakpointInfo breakpoint;
};

} // namespace warpglass::protocol::dap
