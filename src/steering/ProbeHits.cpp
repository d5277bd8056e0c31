#include "steering/ProbeHits.h"

#include <algorithm>

namespace warpglass::steering {
namespace {

const std::optional<ProbeHits::Hit> none;

bool isOf(const probes::Hit& record, const Warp& warp) {
    return warpOf(record.thread, warp.blockDim) == warp.index;
}

} // namespace

Status ProbeHits::collect(ProbedModule& module) {
    WG_TRY(records, module.takeHits());
    ++m_round;
    for (const auto& record : records)
        m_pending.emplace(Block{record.grid, record.block}, Pending{{&module, record}, m_round});
    return Done{};
}

Status ProbeHits::noteTrap() {
    const auto gpuFocus = m_reader.threads().selection().gpu;
    if (m_pending.empty() || !gpuFocus)
        return Done{};
    WG_TRY(warp, m_reader.gpu().warpOf(*gpuFocus));
    WG_TRY(grid, m_reader.gpu().gridOf(warp.kernel));
    for (auto [each, end] = m_pending.equal_range({grid, warp.block}); each != end; ++each) {
        if (const auto& hit = each->second.hit; isOf(hit.record, warp) && (hit.record.lanes & warp.active) != 0)
            hit.module->noteTrap(warp.pc);
    }
    return Done{};
}

void ProbeHits::outdate(const ProbedModule& module, probes::ProbeId probe) {
    m_early.clear();
    for (auto& [block, pending] : m_pending)
        pending.hit.isOutdated |= pending.hit.module == &module && pending.hit.record.probe == probe;
}

Result<std::optional<ProbeHits::Hit>> ProbeHits::takeFor(const Warp& warp) {
    WG_TRY(grid, m_reader.gpu().gridOf(warp.kernel));
    auto taken = none;
    // Of several records of the same lanes, the earlier ones were passed in a step.
    for (auto [each, end] = m_pending.equal_range({grid, warp.block}); each != end;) {
        const auto& hit = each->second.hit;
        WG_TRY(isStopped,
               isOf(hit.record, warp) && (hit.record.lanes & warp.active) != 0 ? hit.module->isTrap(warp.pc) : false);
        if (isStopped) {
            taken = hit;
            taken->warp = warp;
        }
        each = isStopped ? m_pending.erase(each) : std::next(each);
    }
    return taken;
}

Result<std::optional<ProbeHits::Hit>> ProbeHits::takeSelected() {
    const auto gpuFocus = m_reader.threads().selection().gpu;
    if (m_pending.empty() || !gpuFocus)
        return none;
    WG_TRY(warp, m_reader.gpu().warpOf(*gpuFocus));
    return takeFor(warp);
}

Result<std::optional<ProbeHits::Hit>> ProbeHits::takeNext() {
    if (auto selected = takeSelected(); !selected || *selected || m_pending.empty())
        return selected;
    WG_TRY(warps, m_reader.gpu().allWarps());
    std::set<Block> resident;
    for (const auto& warp : *warps) {
        if (auto taken = takeFor(warp); !taken || *taken)
            return taken;
        WG_TRY(grid, m_reader.gpu().gridOf(warp.kernel));
        resident.insert({grid, warp.block});
    }
    std::erase_if(m_pending, [&](const auto& each) { return !resident.contains(each.first); });
    return none;
}

Result<std::vector<ProbeHits::Hit>> ProbeHits::takePassed(const LaneFocus& gpuFocus, std::uint32_t sinceRound) {
    std::vector<Hit> passed;
    if (m_pending.empty())
        return passed;
    WG_TRY(grid, m_reader.gpu().gridOf(gpuFocus.thread.kernel));
    WG_TRY(warps, m_reader.gpu().warpsOfBlock(gpuFocus));
    for (auto [each, end] = m_pending.equal_range({grid, gpuFocus.thread.block}); each != end;) {
        auto hit = each->second.hit;
        const auto warp = std::ranges::find_if(warps, [&](const auto& one) { return isOf(hit.record, one); });
        const bool isNew = each->second.round > sinceRound && warp != warps.end();
        WG_TRY(isStopped, isNew && warp->slot != gpuFocus.slot ? hit.module->isTrap(warp->pc) : false);
        if (!isNew || isStopped) {
            ++each;
            continue;
        }
        hit.warp = *warp;
        passed.push_back(hit);
        each = m_pending.erase(each);
    }
    return passed;
}

} // namespace warpglass::steering
