#include "protocol/EditorMessages.h"

#include "protocol/Json.h"

namespace warpglass::protocol {

WG_FIELDS(dap::Capabilities, supportsConfigurationDoneRequest, supportsConditionalBreakpoints,
          supportsFunctionBreakpoints, supportsEvaluateForHovers, supportsTerminateRequest, supportsCancelRequest);
WG_FIELDS(dap::Source, path);
WG_FIELDS(dap::RequestedBreakpoint, line, name, condition);
WG_FIELDS(dap::BreakpointInfo, id, verified, line, message);
WG_FIELDS(dap::BreakpointList, breakpoints);
WG_FIELDS(dap::SetBreakpoints, source, breakpoints);
WG_FIELDS(dap::SetFunctionBreakpoints, breakpoints);
WG_FIELDS(dap::Thread, id, name);
WG_FIELDS(dap::ThreadList, threads);
WG_FIELDS(dap::StackFrame, id, name, source, line, column);
WG_FIELDS(dap::FrameList, stackFrames);
WG_FIELDS(dap::StackTrace, threadId);
WG_FIELDS(dap::Scope, name, variablesReference, expensive);
WG_FIELDS(dap::ScopeList, scopes);
WG_FIELDS(dap::Scopes, frameId);
WG_FIELDS(dap::VariableInfo, name, value, type, variablesReference, indexedVariables);
WG_FIELDS(dap::VariableList, variables);
WG_FIELDS(dap::Variables, variablesReference, start, count);
WG_FIELDS(dap::Evaluation, result, type, variablesReference, indexedVariables);
WG_FIELDS(dap::Evaluate, expression, frameId);
WG_FIELDS(dap::ExitedEvent, exitCode);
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
WG_MESSAGE(dap::InitializedEvent);
WG_MESSAGE(dap::ExitedEvent);
WG_MESSAGE(dap::BreakpointEvent);

} // namespace warpglass::protocol
