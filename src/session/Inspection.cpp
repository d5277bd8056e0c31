#include "session/Inspection.h"

#include "core/Expression.h"
#include "session/LargeArrays.h"
#include "session/MachineViews.h"

#include <algorithm>

namespace warpglass::session {
namespace {

using debugger::Debugger;
using Wanted = debugger::Lanes::Wanted;

constexpr std::size_t warpsPerChunk = 4;

/// The lanes in scope, with the focused warp first. Warps that have exited are in it too.
Result<std::vector<Wanted>> lanesInScope(Debugger& debugger, const debugger::GpuSeat& seat, LaneScope scope) {
    WG_TRY(focused, debugger.gpu().warpOf(seat));
    const auto threads = volume(focused.blockDim);
    const auto existingLanes = [&](unsigned index) {
        const auto count = std::min<std::uint64_t>(lanesPerWarp, threads - std::uint64_t{index} * lanesPerWarp);
        return static_cast<debugger::LaneMask>((std::uint64_t{1} << count) - 1);
    };
    std::vector<Wanted> wanted{{focused, existingLanes(focused.index)}};
    if (scope == LaneScope::Warp)
        return wanted;

    WG_TRY(living, debugger.gpu().warpsOfBlock(seat));
    for (unsigned index = 0; std::uint64_t{index} * lanesPerWarp < threads; ++index) {
        if (index == focused.index)
            continue;
        const auto found =
            std::find_if(living.begin(), living.end(), [&](const auto& warp) { return warp.index == index; });
        const debugger::Warp exited{
            .kernel = focused.kernel, .block = focused.block, .blockDim = focused.blockDim, .index = index};
        wanted.push_back({found == living.end() ? exited : *found, existingLanes(index)});
    }
    return wanted;
}

Status readAccepted(Debugger& debugger, const std::vector<std::string>& typed, LaneScope scope, Supervisor& supervisor,
                    const RowSink& sink) {
    WG_TRY(expressions, debugger.lanes().prepare(typed));
    const auto selection = debugger.threads().selection();
    if (!selection.gpu || scope == LaneScope::Thread) {
        LaneRow row{.state = LaneState::Active, .file = selection.frame.file, .line = selection.frame.line};
        if (const auto& seat = selection.gpu) {
            WG_TRY(warp, debugger.gpu().warpOf(*seat));
            row.thread = seat->thread.thread;
            row.position = warp.index * lanesPerWarp + seat->lane;
            row.state = warp.stateOf(seat->lane);
        }
        for (const auto& expression : expressions) {
            WG_TRY(value, debugger.variables().evaluate(expression));
            row.values.push_back(std::move(value));
        }
        sink({row});
        return Done{};
    }

    debugger::Lanes::FrameChoice choice{selection.frame.function};
    if (selection.frame.level > 0) {
        WG_TRY(depth, debugger.threads().depth());
        choice.depth = depth;
    }
    WG_TRY(wanted, lanesInScope(debugger, *selection.gpu, scope));
    for (auto next = wanted.begin(); next != wanted.end();) {
        if (supervisor.isCancelled())
            return cancelled();
        const auto end =
            next == wanted.begin() ? next + 1 : next + std::min<std::ptrdiff_t>(warpsPerChunk, wanted.end() - next);
        WG_TRY(rows, debugger.lanes().read({next, end}, expressions, choice));
        sink(std::move(rows));
        next = end;
    }
    return Done{};
}

} // namespace

Result<Snapshot> takeSnapshot(Debugger& debugger, const SnapshotRequest& request, bool hasHost) {
    Snapshot snapshot;
    auto& variables = debugger.variables();
    WG_CHECK(takeIf(request.stack, snapshot.stack, [&] { return debugger.threads().stack(); }));
    WG_CHECK(takeIf(request.stack && hasHost, snapshot.hostThreads, [&] { return debugger.threads().hostThreads(); }));
    WG_CHECK(takeIf(request.kernels, snapshot.kernels, [&] { return debugger.gpu().kernels(); }));
    WG_CHECK(takeIf(request.locals, snapshot.locals, [&] { return variables.locals(); }));
    WG_CHECK(takeIf(!request.watches.empty(), snapshot.watches, [&] { return variables.describe(request.watches); }));
    for (const auto& page : request.pages) {
        WG_TRY(children, variables.children(page));
        snapshot.pages.push_back({page, std::move(children)});
    }
    WG_CHECK(takeIf(request.lanes, snapshot.lanes, [&] { return listLanes(debugger); }));
    WG_CHECK(takeIf(request.resources, snapshot.resources, [&] { return listResources(debugger); }));
    WG_CHECK(takeIf(request.registers.has_value(), snapshot.registers,
                    [&] { return listRegisters(debugger, *request.registers); }));
    WG_CHECK(takeIf(request.code.has_value(), snapshot.code, [&] { return listCode(debugger, *request.code); }));
    return snapshot;
}

std::vector<std::string> plainLocals(const std::vector<Variable>& locals) {
    constexpr std::size_t most = 4;
    std::vector<std::string> expressions;
    for (const auto& local : locals) {
        const bool differsByLane = local.space != "parameter" && local.name != "this";
        const bool plain = local.shape == VariableShape::Scalar || local.shape == VariableShape::Pointer;
        if (plain && differsByLane && !local.expression.empty() && expressions.size() < most)
            expressions.push_back(local.expression);
    }
    return expressions;
}

Status readLanes(Debugger& debugger, const LanesRequest& request, Supervisor& supervisor, const RowSink& sink) {
    // Some columns are settled without cuda-gdb's printing: an expression that would change the program is refused,
    // and a large array is read as bytes.
    const bool isOneThread = !debugger.threads().selection().gpu || request.scope == LaneScope::Thread;
    std::vector<std::string> accepted;
    std::vector<std::pair<std::ptrdiff_t, Value>> settled;
    for (const auto& expression : request.expressions) {
        const auto checked = checkReadOnly(expression);
        WG_TRY(array, checked && request.whole && isOneThread ? readLargeArray(debugger, expression, supervisor)
                                                              : std::optional<Value>());
        if (checked && !array)
            accepted.push_back(expression);
        else
            settled.emplace_back(&expression - request.expressions.data(),
                                 array ? std::move(*array) : Value{.text = checked.error().message});
    }
    const auto withSettled = [&](std::vector<LaneRow> rows) {
        for (auto& row : rows) {
            for (const auto& [column, value] : settled)
                row.values.insert(row.values.begin() + column, value);
        }
        sink(std::move(rows));
    };

    if (request.whole)
        WG_CHECK(debugger.lanes().setWhole(true));
    auto status = readAccepted(debugger, accepted, request.scope, supervisor, withSettled);
    if (request.whole)
        WG_CHECK(debugger.lanes().setWhole(false));
    return status;
}

} // namespace warpglass::session
