#include "protocol/EditorMessages.h"

#include "protocol/Json.h"

namespace warpglass::protocol {

WG_MESSAGE_FIELDS(dap::Capabilities, supportsConfigurationDoneRequest, supportsConditionalBreakpoints,
                  supportsFunctionBreakpoints, supportsEvaluateForHovers, supportsTerminateRequest,
                  supportsCancelRequest, supportsLogPoints, supportsSteppingGranularity, supportsReadMemoryRequest,
                  supportsDisassembleRequest);
WG_MESSAGE_FIELDS(dap::Initialize, linesStartAt1, columnsStartAt1, pathFormat);
WG_FIELDS(dap::Source, path);
WG_FIELDS(dap::RequestedBreakpoint, line, name, condition, logMessage);
WG_FIELDS(dap::BreakpointInfo, id, verified, line, message, source);
WG_MESSAGE_FIELDS(dap::BreakpointList, breakpoints);
WG_MESSAGE_FIELDS(dap::SetBreakpoints, source, breakpoints);
WG_MESSAGE_FIELDS(dap::SetFunctionBreakpoints, breakpoints);
WG_FIELDS(dap::Thread, id, name);
WG_MESSAGE_FIELDS(dap::ThreadList, threads);
WG_FIELDS(dap::StackFrame, id, name, source, line, column, instructionPointerReference, presentationHint);
WG_MESSAGE_FIELDS(dap::FrameList, stackFrames, totalFrames);
WG_MESSAGE_FIELDS(dap::StackTrace, threadId, startFrame, levels);
WG_FIELDS(dap::Scope, name, variablesReference, expensive);
WG_MESSAGE_FIELDS(dap::ScopeList, scopes);
WG_MESSAGE_FIELDS(dap::Scopes, frameId);
WG_FIELDS(dap::VariableInfo, name, value, type, variablesReference, indexedVariables, memoryReference);
WG_MESSAGE_FIELDS(dap::VariableList, variables);
WG_MESSAGE_FIELDS(dap::Variables, variablesReference, start, count, filter);
WG_MESSAGE_FIELDS(dap::Evaluation, result, type, variablesReference, indexedVariables, memoryReference);
WG_MESSAGE_FIELDS(dap::Evaluate, expression, frameId);
WG_MESSAGE_FIELDS(dap::MemoryContent, address, unreadableBytes, data);
WG_MESSAGE_FIELDS(dap::ReadMemory, memoryReference, offset, count);
WG_FIELDS(dap::DisassembledInstruction, address, instruction, symbol, location, line, presentationHint);
WG_MESSAGE_FIELDS(dap::InstructionList, instructions);
WG_MESSAGE_FIELDS(dap::Disassemble, memoryReference, offset, instructionOffset, instructionCount);
WG_MESSAGE_FIELDS(dap::ExitedEvent, exitCode);
WG_MESSAGE_FIELDS(dap::ThreadEvent, threadId, reason);
WG_MESSAGE_FIELDS(dap::BreakpointEvent, reason, breakpoint);

WG_MESSAGE(dap::Threads);
WG_MESSAGE(dap::SetExceptionBreakpoints);
WG_MESSAGE(dap::InitializedEvent);

} // namespace warpglass::protocol
