#include "protocol/EditorMessages.h"

#include "protocol/Json.h"

namespace warpglass::protocol {

WG_FIELDS(dap::Capabilities, supportsConfigurationDoneRequest, supportsConditionalBreakpoints,
          supportsFunctionBreakpoints, supportsEvaluateForHovers, supportsTerminateRequest, supportsCancelRequest,
          supportsLogPoints, supportsSteppingGranularity, supportsReadMemoryRequest, supportsDisassembleRequest);
WG_FIELDS(dap::Initialize, linesStartAt1, columnsStartAt1, pathFormat);
WG_FIELDS(dap::Source, path);
WG_FIELDS(dap::RequestedBreakpoint, line, name, condition, logMessage);
WG_FIELDS(dap::BreakpointInfo, id, verified, line, message, source);
WG_FIELDS(dap::BreakpointList, breakpoints);
WG_FIELDS(dap::SetBreakpoints, source, breakpoints);
WG_FIELDS(dap::SetFunctionBreakpoints, breakpoints);
WG_FIELDS(dap::Thread, id, name);
WG_FIELDS(dap::ThreadList, threads);
WG_FIELDS(dap::StackFrame, id, name, source, line, column, instructionPointerReference, presentationHint);
WG_FIELDS(dap::FrameList, stackFrames, totalFrames);
WG_FIELDS(dap::StackTrace, threadId, startFrame, levels);
WG_FIELDS(dap::Scope, name, variablesReference, expensive);
WG_FIELDS(dap::ScopeList, scopes);
WG_FIELDS(dap::Scopes, frameId);
WG_FIELDS(dap::VariableInfo, name, value, type, variablesReference, indexedVariables, memoryReference);
WG_FIELDS(dap::VariableList, variables);
WG_FIELDS(dap::Variables, variablesReference, start, count, filter);
WG_FIELDS(dap::Evaluation, result, type, variablesReference, indexedVariables, memoryReference);
WG_FIELDS(dap::Evaluate, expression, frameId);
WG_FIELDS(dap::MemoryContent, address, unreadableBytes, data);
WG_FIELDS(dap::ReadMemory, memoryReference, offset, count);
WG_FIELDS(dap::DisassembledInstruction, address, instruction, symbol, location, line, presentationHint);
WG_FIELDS(dap::InstructionList, instructions);
WG_FIELDS(dap::Disassemble, memoryReference, offset, instructionOffset, instructionCount);
WG_FIELDS(dap::ExitedEvent, exitCode);
WG_FIELDS(dap::ThreadEvent, threadId, reason);
WG_FIELDS(dap::BreakpointEvent, reason, breakpoint);

WG_MESSAGE(dap::Initialize);
WG_MESSAGE(dap::Capabilities);
WG_MESSAGE(dap::SetBreakpoints);
WG_MESSAGE(dap::SetFunctionBreakpoints);
WG_MESSAGE(dap::BreakpointList);
WG_MESSAGE(dap::Threads);
WG_MESSAGE(dap::ThreadList);
WG_MESSAGE(dap::StackTrace);
WG_MESSAGE(dap::FrameList);
WG_MESSAGE(dap::Scopes);
WG_MESSAGE(dap::ScopeList);
WG_MESSAGE(dap::Variables);
WG_MESSAGE(dap::VariableList);
WG_MESSAGE(dap::Evaluate);
WG_MESSAGE(dap::Evaluation);
WG_MESSAGE(dap::ReadMemory);
WG_MESSAGE(dap::MemoryContent);
WG_MESSAGE(dap::Disassemble);
WG_MESSAGE(dap::InstructionList);
WG_MESSAGE(dap::SetExceptionBreakpoints);
WG_MESSAGE(dap::InitializedEvent);
WG_MESSAGE(dap::ExitedEvent);
WG_MESSAGE(dap::ThreadEvent);
WG_MESSAGE(dap::BreakpointEvent);

} // namespace warpglass::protocol
