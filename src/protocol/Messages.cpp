#include "protocol/Messages.h"

#include "protocol/SnapshotFields.h"

namespace warpglass::protocol {

WG_NAMES(Tool, {Debugger, "debugger"}, {Trace, "trace"}, {Memcheck, "memcheck"}, {Racecheck, "racecheck"},
         {Initcheck, "initcheck"}, {Synccheck, "synccheck"});
WG_NAMES(OutputCategory, {Program, "stdout"}, {Debugger, "console"});

WG_FIELDS(LaunchRequest, program, args, env, cwd, gpu, debugAnyway, dump, cudaGdb, echoInput, processId, server, probes,
          capture, tool, listLaunches, follow, commands, pipeInput, noDebug);
WG_FIELDS(Deferrable, afterStop);
WG_FIELDS(Cancel, requestId);
WG_FIELDS(Continue, threadId);
WG_FIELDS(Next, threadId, granularity);
WG_FIELDS(StepIn, threadId, granularity);
WG_FIELDS(StepOut, threadId);
WG_FIELDS(RunTo, file, line);
WG_FIELDS(ReplaceBreakpoints, breakpoints);
WG_FIELDS(FocusWarp, direction);
WG_FIELDS(Assign, expression, value);
WG_FIELDS(ConsoleReply, succeeded, text, focus);
WG_FIELDS(Console, command);
WG_FIELDS(Input, text, end);
WG_FIELDS(SaveDump, path);
WG_FIELDS(SourceList, files);
WG_FIELDS(ListSources, launch, cudaGdb);
WG_FIELDS(ListGpus, env);
WG_FIELDS(Examine, launch, cudaGdb, breakpoints, selfTest);
WG_FIELDS(StoppedEvent, reason, description, threadId, allThreadsStopped, stop);
WG_FIELDS(ContinuedEvent, threadId, allThreadsContinued);
WG_FIELDS(OutputEvent, category, output, isLogPoint, bytes, isForEditors);
WG_FIELDS(RowsEvent, requestId, rows, expressions);
WG_FIELDS(BreakpointsEditedEvent, breakpoints);

template <typename... Bases>
struct JoinedFields {
    static void each(auto& value, auto&& visit) { (Fields<Bases>::each(value, visit), ...); }
};

template <>
struct Fields<AttachRequest> : Fields<LaunchRequest> {};
template <>
struct Fields<SetFocus> : Fields<FocusTarget> {};
template <>
struct Fields<TakeSnapshot> : JoinedFields<SnapshotRequest, Deferrable> {};
template <>
struct Fields<ReadLanes> : JoinedFields<LanesRequest, Deferrable> {};
template <>
struct Fields<TerminatedEvent> : Fields<Ending> {};
template <>
struct Fields<BreakpointStatusEvent> : Fields<BreakpointStatus> {};
template <>
struct Fields<FindingEvent> : Fields<Finding> {};
template <>
struct Fields<ProgressEvent> : Fields<Progress> {};

WG_MESSAGE(Empty);
WG_MESSAGE(LaunchRequest);
WG_MESSAGE(AttachRequest);
WG_MESSAGE(ConfigurationDone);
WG_MESSAGE(Terminate);
WG_MESSAGE(Disconnect);
WG_MESSAGE(Cancel);
WG_MESSAGE(Continue);
WG_MESSAGE(Next);
WG_MESSAGE(StepIn);
WG_MESSAGE(StepOut);
WG_MESSAGE(Pause);
WG_MESSAGE(ContinueAll);
WG_MESSAGE(RunTo);
WG_MESSAGE(ReplaceBreakpoints);
WG_MESSAGE(SetFocus);
WG_MESSAGE(FocusWarp);
WG_MESSAGE(Focus);
WG_MESSAGE(Deferrable);
WG_MESSAGE(TakeSnapshot);
WG_MESSAGE(Snapshot);
WG_MESSAGE(ReadLanes);
WG_MESSAGE(Assign);
WG_MESSAGE(Console);
WG_MESSAGE(ConsoleReply);
WG_MESSAGE(Input);
WG_MESSAGE(SaveDump);
WG_MESSAGE(ListSources);
WG_MESSAGE(SourceList);
WG_MESSAGE(ListGpus);
WG_MESSAGE(GpuList);
WG_MESSAGE(Examine);
WG_MESSAGE(Checkup);
WG_MESSAGE(DebugAnyway);
WG_MESSAGE(StoppedEvent);
WG_MESSAGE(ContinuedEvent);
WG_MESSAGE(TerminatedEvent);
WG_MESSAGE(OutputEvent);
WG_MESSAGE(RowsEvent);
WG_MESSAGE(BreakpointStatusEvent);
WG_MESSAGE(BreakpointsEditedEvent);
WG_MESSAGE(FindingEvent);
WG_MESSAGE(ProgressEvent);

SessionOrigin LaunchRequest::origin() const {
    if (tool != Tool::Debugger)
        return origin::ToolRun{tool};
    if (processId != 0)
        return origin::Attached{processId};
    if (!dump.empty())
        return origin::Dump{dump};
    if (!server.address.empty())
        return origin::Served{server};
    return noDebug ? SessionOrigin(origin::ToolRun{Tool::None}) : origin::Launched{};
}

std::string_view nameOf(FindingCode code) {
    return nameIn(code);
}

} // namespace warpglass::protocol
