#pragma once

#include "protocol/CoreFields.h"

/// The JSON of what the views read at a stop.
namespace warpglass::protocol {

WG_NAMES(WarpState, {Running, "running"}, {Diverged, "diverged"}, {AtBarrier, "barrier"}, {AtBreakpoint, "breakpoint"},
         {Faulted, "faulted"});
WG_NAMES(DebugLevel, {None, "none"}, {Lines, "lines"}, {Full, "full"});
WG_NAMES(RegisterKind, {General, "general"}, {Predicate, "predicate"}, {Uniform, "uniform"},
         {UniformPredicate, "uniformPredicate"}, {Address, "address"});

WG_FIELDS(GridProgress, resident, started, clusterDim);
WG_FIELDS(Grid, kernel, arguments, unread, progress);
WG_PACKED_FIELDS(ResidentWarp, index, state, active, inactive, place);
WG_PACKED_FIELDS(ResidentBlock, kernel, block, device, sm, warps);
WG_FIELDS(WarpMap, kernels, places, blocks);
WG_FIELDS(LaneFacts, lane, thread, state, address, place, exception);
WG_FIELDS(Resources::Module, name, debugLevel, kernels, size, hasProbes);
WG_FIELDS(Resources::Context, id, state, modules);
WG_FIELDS(Resources::Device, number, name, architecture, sms, busySms, warpsPerSm, contexts);
WG_FIELDS(Resources, devices);
WG_FIELDS(CodeRequest, address, known);
WG_PACKED_FIELDS(ListedInstruction, offset, text, file, line, ptx, isProbe);
WG_FIELDS(Disassembly, key, symbol, function, onGpu, start, size, files, instructions, errorAddress, problem);
WG_FIELDS(Register, name, kind, values);
WG_FIELDS(HistoryRequest, expression, file, line);
WG_FIELDS(History::Row, moment, file, line, label, lanes);
WG_FIELDS(History, rows, lane, isCut, problem);
WG_FIELDS(OriginInput, moment, thread, value, isFollowed);
WG_FIELDS(OriginLink, moment, file, line, block, thread, value, how, isUncertain, inputs);
WG_FIELDS(ValueOrigin, links, isCut, problem);
WG_FIELDS(WarpProgress, step, steps, barriers, breakpoints);
WG_FIELDS(LineCount, file, line, passes, lanes);
WG_FIELDS(SnapshotRequest, stack, kernels, locals, watches, pages, grids, groups, warps, lanes, resources, code,
          registers, hexadecimal, complete, history, origin, originOfInput, progress, lineCounts, hostPlaces);
WG_FIELDS(Snapshot, stack, launchedFrom, hostThreads, kernels, locals, watches, pages, grids, groups, warps, lanes,
          resources, code, registers, completions, history, origin, progress, lineCounts);

} // namespace warpglass::protocol
