#include "inspect/LaneReader.h"

#include "model/Expression.h"

#include <algorithm>

namespace warpglass::inspect {
namespace {

using engine::StopReader;
using Wanted = engine::Lanes::Wanted;

constexpr std::size_t warpsPerChunk = 4;

/// Lists the lanes in scope, the focused warp first. Warps that have exited are included.
Result<std::vector<Wanted>> lanesInScope(StopReader& reader, const LaneFocus& gpuFocus, LaneScope scope) {
    WG_TRY(focused, reader.gpu().warpOf(gpuFocus));
    const auto threads = volume(focused.blockDim);
    const auto existingLanes = [&](unsigned index) {
        const auto count = std::min<std::uint64_t>(lanesPerWarp, threads - std::uint64_t{index} * lanesPerWarp);
        return static_cast<LaneMask>((std::uint64_t{1} << count) - 1);
    };
    std::vector<Wanted> wanted{{focused, existingLanes(focused.index)}};
    if (scope == LaneScope::Warp)
        return wanted;

    WG_TRY(living, reader.gpu().warpsOfBlock(gpuFocus));
    for (unsigned index = 0; std::uint64_t{index} * lanesPerWarp < threads; ++index) {
        if (index == focused.index)
            continue;
        const auto found = std::ranges::find(living, index, &Warp::index);
        const Warp exited{
            .kernel = focused.kernel, .block = focused.block, .blockDim = focused.blockDim, .index = index};
        wanted.push_back({found == living.end() ? exited : *found, existingLanes(index)});
    }
    return wanted;
}

Status readAccepted(StopReader& reader, const std::vector<std::string>& typed, LaneScope scope, Supervisor& supervisor,
                    const engine::RowSink& sink) {
    WG_TRY(expressions, reader.lanes().prepare(typed));
    const auto selection = reader.threads().selection();
    if (!selection.gpu || scope == LaneScope::Thread) {
        LaneRow row{.state = LaneState::Active, .file = selection.frame.file, .line = selection.frame.line};
        if (const auto& gpuFocus = selection.gpu) {
            WG_TRY(warp, reader.gpu().warpOf(*gpuFocus));
            row.thread = gpuFocus->thread.thread;
            row.position = warp.index * lanesPerWarp + gpuFocus->lane;
            row.state = warp.stateOf(gpuFocus->lane);
        }
        for (const auto& expression : expressions) {
            WG_TRY(value, reader.variables().evaluate(expression));
            row.values.push_back(std::move(value));
        }
        sink({row});
        return Done{};
    }

    engine::Lanes::FrameChoice choice{selection.frame.function};
    if (selection.frame.level > 0) {
        WG_TRY(depth, reader.threads().depth());
        choice.depth = depth;
    }
    WG_TRY(wanted, lanesInScope(reader, *selection.gpu, scope));
    for (auto next = wanted.begin(); next != wanted.end();) {
        if (supervisor.isCancelled())
            return cancelled();
        const auto end =
            next == wanted.begin() ? next + 1 : next + std::min<std::ptrdiff_t>(warpsPerChunk, wanted.end() - next);
        WG_TRY(rows, reader.lanes().read({next, end}, expressions, choice));
        sink(std::move(rows));
        next = end;
    }
    return Done{};
}

} // namespace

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

Status readLanes(StopReader& reader, const LanesRequest& request, Supervisor& supervisor, const engine::RowSink& sink) {
    // An expression that would change the program is refused before any engine sees it.
    std::vector<std::string> accepted;
    std::vector<std::pair<std::ptrdiff_t, Value>> settled;
    for (const auto& expression : request.expressions) {
        if (const auto checked = checkReadOnly(expression))
            accepted.push_back(expression);
        else
            settled.emplace_back(&expression - request.expressions.data(), Value{.text = checked.error().message});
    }
    const auto withSettled = [&](std::vector<LaneRow> rows) {
        for (auto& row : rows) {
            for (const auto& [column, value] : settled)
                row.values.insert(row.values.begin() + column, value);
        }
        sink(std::move(rows));
    };

    WG_CHECK(reader.variables().setStyle({request.hexadecimal, request.whole}));
    auto status = readAccepted(reader, accepted, request.scope, supervisor, withSettled);
    WG_CHECK(reader.variables().setStyle({}));
    return status;
}

} // namespace warpglass::inspect
