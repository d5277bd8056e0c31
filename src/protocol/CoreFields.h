#pragma once

#include "core/Finding.h"
#include "core/Gpu.h"
#include "core/Launch.h"
#include "core/Progress.h"
#include "core/Values.h"
#include "protocol/Json.h"

/// The JSON of the core types. These names are in the protocol and in saved settings, so they never change.
namespace warpglass::protocol {

WG_NAMES(ErrorKind, {BadInput, "badInput"}, {WrongState, "notStopped"}, {Unavailable, "unavailable"},
         {Failed, "failed"}, {Cancelled, "cancelled"});
WG_NAMES(BreakpointKind, {Line, "line"}, {Function, "function"}, {EveryLaunch, "everyLaunch"}, {ApiError, "apiError"},
         {Console, "console"});
WG_NAMES(BindState, {Waiting, "waiting"}, {Bound, "bound"}, {Moved, "moved"}, {Failed, "failed"},
         {NeverBound, "neverBound"});
WG_NAMES(FindingCode, {DebuggingUnavailable, "debugging-unavailable"}, {BreakpointMoved, "breakpoint-moved"},
         {KernelNeverLaunched, "kernel-never-launched"}, {LineNotReached, "line-not-reached"},
         {DeviceAssert, "device-assert"}, {DeviceFault, "device-fault"}, {ApiError, "api-error"});
WG_NAMES(LaneState, {Active, "active"}, {Inactive, "inactive"}, {Exited, "exited"});
WG_NAMES(Direction, {Next, "next"}, {Previous, "previous"});
WG_NAMES(StopReason, {Breakpoint, "breakpoint"}, {Step, "step"}, {Paused, "paused"}, {Fault, "fault"},
         {ApiError, "apiError"});
WG_NAMES(StepScope, {Warp, "warp"}, {Block, "block"}, {Gpu, "gpu"});
WG_NAMES(ValueState, {Read, "read"}, {OptimizedOut, "optimizedOut"}, {Unreadable, "unreadable"});
WG_NAMES(VariableShape, {Scalar, "scalar"}, {Pointer, "pointer"}, {Struct, "struct"}, {Array, "array"});
WG_NAMES(LaneScope, {Thread, "thread"}, {Warp, "warp"}, {Block, "block"});

WG_FIELDS(Range, first, last);
WG_FIELDS(ThreadFilter, block, thread);
WG_FIELDS(Breakpoint, id, kind, file, line, function, enabled, threads, condition, launch, firstHit);
WG_FIELDS(BreakpointStatus, id, state, file, line, reason, hits);
WG_FIELDS(Finding, code, message, remedy, file, line, boundLine);
WG_FIELDS(Frame, level, function, file, line, address, library);
WG_FIELDS(Kernel, id, name, gridDim, blockDim, status, resident);
WG_FIELDS(HostThread, id, name, function);
WG_FIELDS(GpuFocus, kernel, block, thread, activeLanes, liveLanes, state);
WG_FIELDS(Focus, gpu, hostThread, frame);
WG_FIELDS(FocusTarget, kernel, block, thread, hostThread, frame);
WG_FIELDS(Stop, reason, description, breakpoint, moved, focus);
WG_FIELDS(Ending, exitCode, failure);
WG_FIELDS(Value, state, text);
WG_FIELDS(Variable, name, expression, type, space, value, shape, children);
WG_FIELDS(PageRequest, expression, start, count);
WG_FIELDS(Page, request, variables);
WG_FIELDS(SnapshotRequest, stack, kernels, locals, watches, pages);
WG_FIELDS(Snapshot, stack, hostThreads, kernels, locals, watches, pages);
WG_FIELDS(LanesRequest, expressions, scope, whole);
WG_FIELDS(LaneRow, thread, position, state, file, line, values);
WG_FIELDS(Launch, program, args, env, cwd, gpu);
WG_FIELDS(Progress, text, percent);
WG_FIELDS(Gpu, index, name, uuid, computeCapability);
WG_FIELDS(GpuList, gpus, problem);

} // namespace warpglass::protocol
