#pragma once

#include "base/Progress.h"
#include "model/Capture.h"
#include "model/Checkup.h"
#include "model/Launch.h"
#include "model/Memory.h"
#include "model/Remote.h"
#include "model/Values.h"
#include "protocol/Json.h"

/// The JSON of the core types. These names are in the protocol and in saved settings, so they never change.
namespace warpglass::protocol {

WG_NAMES(ErrorKind, {BadInput, "badInput"}, {WrongState, "notStopped"}, {Unavailable, "unavailable"},
         {Failed, "failed"}, {Cancelled, "cancelled"}, {EndOfRecording, "endOfRecording"});
WG_NAMES(BreakpointKind, {Line, "line"}, {Function, "function"}, {EveryLaunch, "everyLaunch"}, {Throw, "throw"},
         {ApiError, "apiError"}, {Write, "write"}, {Instruction, "instruction"}, {Console, "console"});
WG_NAMES(BindState, {Waiting, "waiting"}, {Bound, "bound"}, {Moved, "moved"}, {Failed, "failed"}, {Blocked, "blocked"},
         {NeverBound, "neverBound"});
WG_NAMES(FindingCode, {DebuggingUnavailable, "debugging-unavailable"}, {CdpOnDisplayGpu, "cdp-on-display-gpu"},
         {DisplayWatchdog, "display-watchdog"}, {NoDeviceDebugInfo, "no-device-debug-info"},
         {BreakpointMoved, "breakpoint-moved"}, {KernelNeverLaunched, "kernel-never-launched"},
         {LineNotReached, "line-not-reached"}, {SlowBreakpoint, "slow-breakpoint"}, {DeviceAssert, "device-assert"},
         {DeviceFault, "device-fault"}, {ApiError, "api-error"}, {SourceChanged, "source-changed"},
         {LaunchRejected, "launch-rejected"}, {ConditionNeverTrue, "condition-never-true"},
         {NullPointer, "null-pointer"}, {TruncatedPointer, "truncated-pointer"},
         {MisalignedAddress, "misaligned-address"}, {OutOfBounds, "out-of-bounds"}, {UseAfterFree, "use-after-free"},
         {HostPointer, "host-pointer"}, {SharedMemorySize, "shared-memory-size"},
         {ChildNotDebugged, "child-not-debugged"}, {LibraryNotLoaded, "library-not-loaded"},
         {BarrierWait, "barrier-wait"}, {Sanitizer, "sanitizer"}, {WarpWait, "warp-wait"},
         {RecordingTruncated, "recording-truncated"}, {AnotherRunNeeded, "another-run-needed"},
         {NotRecorded, "not-recorded"}, {IndexOverflow, "index-overflow"}, {FirstNan, "first-nan"},
         {NotChecked, "not-checked"}, {Race, "race"});
WG_NAMES(Offer::Kind, {UseGpu, "useGpu"}, {DebugAnyway, "debugAnyway"}, {UseThisMachine, "useThisMachine"},
         {AddTarget, "addTarget"}, {Restart, "restart"}, {Sanitize, "sanitize"}, {BreakAt, "breakAt"},
         {Record, "record"}, {UseRecording, "useRecording"}, {FindBug, "findBug"});
WG_NAMES(BadOperation::Sign, {Reached, "reached"}, {Result, "result"}, {InShared, "inShared"}, {FromStart, "fromStart"},
         {Unallocated, "unallocated"});
WG_NAMES(Platform, {Linux, "linux"}, {Wsl, "wsl"}, {Windows, "windows"});
WG_NAMES(DriverModel, {Unknown, "unknown"}, {Linux, "linux"}, {Wddm, "wddm"}, {Tcc, "tcc"}, {Mcdm, "mcdm"});
WG_NAMES(GpuMode, {Unknown, "unknown"}, {Preemption, "preemption"}, {Headless, "headless"}, {Tcc, "tcc"});
WG_NAMES(Verdict, {Pass, "pass"}, {Note, "note"}, {Warning, "warning"}, {Fail, "fail"});
WG_NAMES(Subject, {Driver, "driver"}, {Gpu, "gpu"}, {Watchdog, "watchdog"}, {CudaGdb, "cuda-gdb"}, {Toolkit, "toolkit"},
         {Ptrace, "ptrace"}, {Windows, "windows"}, {Program, "program"}, {DebugInfo, "debug-info"}, {Ptx, "ptx"},
         {GpuCode, "gpu-code"}, {DynamicParallelism, "dynamic-parallelism"}, {Breakpoint, "breakpoint"},
         {SelfTest, "self-test"});
WG_NAMES(LaneState, {Active, "active"}, {Inactive, "inactive"}, {Exited, "exited"});
WG_NAMES(Direction, {Next, "next"}, {Previous, "previous"});
WG_NAMES(StopReason, {Breakpoint, "breakpoint"}, {Step, "step"}, {Paused, "paused"}, {Fault, "fault"},
         {ApiError, "apiError"}, {Watchpoint, "watchpoint"});
WG_NAMES(StepScope, {Warp, "warp"}, {Block, "block"}, {Gpu, "gpu"});
WG_NAMES(ValueState, {Read, "read"}, {OptimizedOut, "optimizedOut"}, {Unreadable, "unreadable"});
WG_NAMES(VariableShape, {Scalar, "scalar"}, {Pointer, "pointer"}, {Struct, "struct"}, {Array, "array"});
WG_NAMES(MemorySpace, {Host, "host"}, {Global, "global"}, {Managed, "managed"}, {Shared, "shared"}, {Local, "local"},
         {Constant, "constant"}, {Parameter, "parameter"});
WG_NAMES(LaneScope, {Thread, "thread"}, {Warp, "warp"}, {Block, "block"});

WG_FIELDS(Range, first, last);
WG_FIELDS(ThreadFilter, block, thread);
WG_FIELDS(InstructionPlace, symbol, offset, opcode, earlier);
WG_FIELDS(Breakpoint, id, kind, file, line, function, enabled, threads, condition, launch, firstHit, expression, anchor,
          instruction, logMessage);
WG_FIELDS(BreakpointStatus, id, state, file, line, reason, hits, onGpu);
/// Editors pass an operation back as they got it, and would round its 64-bit value if that were a JSON number.
template <>
struct Fields<BadOperation> {
    template <typename Operation>
    static void each(Operation& value, auto&& visit) {
        NLOHMANN_JSON_EXPAND(
            NLOHMANN_JSON_PASTE(WG_VISIT_FIELD, thread, line, operands, sign, allocationSize, code, message, remedy))
        auto digits = toHex(value.value);
        visit("value", digits);
        if constexpr (!std::is_const_v<Operation>)
            value.value = parseHex(digits).value_or(0);
    }
};
WG_FIELDS(RecordRequest, block, launch, grid, megabytes, pauseAfter, operation, followsChecks, keepsMemoryPool,
          process);
WG_FIELDS(RecordedSource, file, text);
WG_FIELDS(Offer, kind, label, gpu, breakpoint, record);
WG_FIELDS(SourcePlace, function, file, line);
WG_FIELDS(Finding, code, message, remedy, file, line, boundLine, offers, launchedFrom, allocatedAt, freedAt, process);
WG_FIELDS(Frame, level, function, file, line, address, library, isPlaceOnly);
WG_FIELDS(Kernel, id, name, gridDim, blockDim, status, resident, parent);
WG_FIELDS(HostThread, id, name, function, place, frame);
WG_FIELDS(Branch, place, lanes, isActive);
WG_FIELDS(Fault::Lane, thread, address, isBad, remark);
WG_FIELDS(Fault, exception, chain, instruction, lanes);
WG_FIELDS(ThreadGroup, kernel, kernelName, place, isAtBarrier, threads, blocks, block, thread);
WG_FIELDS(GpuFocus, kernel, block, thread, activeLanes, liveLanes, state, branches);
WG_FIELDS(Focus, gpu, hostThread, frame);
WG_FIELDS(FocusTarget, kernel, block, thread, hostThread, frame, mayRun);
WG_FIELDS(GpuThread, kernel, block, thread);
WG_FIELDS(Change, expression, before, after);
WG_FIELDS(Stop, reason, description, breakpoint, moved, focus, change, fault, lostThread, mayHoldOutput);
WG_FIELDS(Culprit, kernel, place, block, thread);
WG_FIELDS(CheckSummary, culprit, checkedKernels, unchecked, notes, needsMemoryPool, wasPaused);
WG_FIELDS(Ending, exitCode, failure, detached, checks);
WG_FIELDS(Value, state, text);
WG_FIELDS(TextRange, start, end);
WG_FIELDS(Variable, name, expression, type, space, value, shape, children, culprit);
WG_FIELDS(PageRequest, expression, start, count);
WG_FIELDS(Page, request, variables);
WG_FIELDS(LanesRequest, expressions, scope, whole, plainLocals, hexadecimal);
WG_FIELDS(LaneRow, thread, position, state, file, line, values);
WG_FIELDS(Launch, program, args, env, cwd, gpu, debugAnyway, upload, probes, build, follow, commands, records);
WG_FIELDS(CaptureRequest, file, line, expressions, pass, launch, blocks, room);
WG_FIELDS(Progress, text, percent);
WG_FIELDS(Gpu, index, name, uuid, computeCapability, busId, driverModel, drivesDisplay, displayAttached, watchdog,
          tccCapable, mode, evidence);
WG_FIELDS(DebugServer, address, sysroot);
WG_FIELDS(WindowsFacts::Adapter, name, isNvidia);
WG_FIELDS(WindowsFacts, desktopAdapters, tdrLevel, tdrDelay, enableInterface);
WG_FIELDS(GpuList, gpus, problem, hidden, platform, driverVersion, cudaVersion, windows);
WG_FIELDS(Check, subject, verdict, text, remedy, offers);
WG_FIELDS(Forecast, place, state, file, line, function, onDevice, onHost, reason);
WG_FIELDS(Checkup, checks, findings, breakpoints, machine, home);

} // namespace warpglass::protocol
