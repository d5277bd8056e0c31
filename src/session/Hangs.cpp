#include "session/Hangs.h"

#include <algorithm>

namespace warpglass::session {

Result<bool> Hangs::wantsAnotherLook() {
    auto& threads = m_debugger.threads();
    WG_TRY(kernels, m_debugger.gpu().kernels());
    WG_TRY(waits, anyResident(kernels) ? m_survey.waits() : std::vector<explain::BarrierWait>());
    const auto earlier = std::exchange(m_firstLook, {});
    if (!earlier.empty()) {
        std::erase_if(waits, [&](const auto& wait) {
            return std::ranges::none_of(earlier, [&](const auto& each) { return each.isSameAs(wait); });
        });
    }
    if (waits.empty())
        return false;
    const auto before = threads.selection();
    WG_CHECK(m_survey.lookAt(waits.front()));
    const auto finding = explain::barrierFinding(waits.front(), waits.size(), m_samples);
    if (!finding) {
        WG_CHECK(before.gpu ? threads.selectLane(before.gpu->slot, before.gpu->lane)
                            : threads.selectHost(before.hostThread));
    } else if (m_samples == explain::Samples::Two && earlier.empty()) {
        m_firstLook = std::move(waits);
    } else {
        m_listener.found(*finding);
    }
    return !m_firstLook.empty();
}

} // namespace warpglass::session
