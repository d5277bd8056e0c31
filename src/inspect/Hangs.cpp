#include "inspect/Hangs.h"

#include <algorithm>

namespace warpglass::inspect {
namespace {

template <typename Wait>
void keepUnchanged(std::vector<Wait>& waits, const std::vector<Wait>& earlier) {
    std::erase_if(waits, [&](const Wait& wait) {
        return std::ranges::none_of(earlier, [&](const Wait& each) { return each.isSameAs(wait); });
    });
}

} // namespace

Result<Hangs::Verdict> Hangs::sample() {
    WG_TRY(kernels, m_reader.gpu().kernels());
    WG_TRY(waits, anyResident(kernels) ? m_survey.waits() : ThreadSurvey::Waits());
    const auto earlier = std::exchange(m_firstLook, std::nullopt);
    if (earlier) {
        keepUnchanged(waits.inWarps, earlier->inWarps);
        keepUnchanged(waits.atBarriers, earlier->atBarriers);
    }
    if (waits.inWarps.empty() && waits.atBarriers.empty())
        return Verdict::NoHang;
    auto& threads = m_reader.threads();
    const auto before = threads.selection();
    WG_TRY(finding, findingFor(waits));
    if (!finding) {
        WG_CHECK(before.gpu ? threads.selectLane(before.gpu->slot, before.gpu->lane)
                            : threads.selectHost(before.hostThread));
        return Verdict::NoHang;
    }
    if (m_samples == explain::Samples::Two && !earlier) {
        m_firstLook = std::move(waits);
        return Verdict::NeedsSecondSample;
    }
    m_listener.found(*finding);
    return Verdict::Hang;
}

/// A stuck warp also holds up its block's barrier, so it is the more direct cause and is examined first.
Result<std::optional<Finding>> Hangs::findingFor(ThreadSurvey::Waits& waits) {
    if (!waits.inWarps.empty()) {
        auto& wait = waits.inWarps.front();
        const auto alike = std::ranges::count_if(
            waits.inWarps, [&](const auto& each) { return each.pc == wait.pc && each.awaited == wait.awaited; });
        WG_CHECK(m_survey.lookAt(wait));
        if (auto finding = explain::warpWaitFinding(wait, static_cast<std::size_t>(alike), m_samples))
            return finding;
    }
    if (waits.atBarriers.empty())
        return std::optional<Finding>();
    WG_CHECK(m_survey.lookAt(waits.atBarriers.front()));
    return explain::barrierFinding(waits.atBarriers.front(), waits.atBarriers.size(), m_samples);
}

} // namespace warpglass::inspect
