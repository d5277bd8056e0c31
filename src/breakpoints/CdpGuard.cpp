#include "breakpoints/CdpGuard.h"

#include "base/Text.h"
#include "binary/Forecast.h"
#include "gpu/DisplayRule.h"
#include "gpu/Modes.h"

#include <algorithm>

namespace warpglass::breakpoints {
namespace {

bool drivesDisplay(const Gpu* gpu) {
    return gpu->mode == GpuMode::Preemption;
}

} // namespace

Status CdpGuard::predict() {
    for (const auto& module : m_setup.program.modules) {
        if (module.launchers.empty() || m_setup.debugAnyway)
            continue;
        WG_CHECK(learnGpus());
        if (const auto gpus = candidates(); !gpus.empty() && std::ranges::all_of(gpus, drivesDisplay))
            m_predictsBarring = bars(*gpus.front(), binary::readableNames(module.launchers));
    }
    return Done{};
}

Status CdpGuard::reconsider() {
    m_machine.reset();
    m_rulings.clear();
    m_reason.clear();
    m_predictsBarring = false;
    WG_CHECK(learnGpus());
    return predict();
}

bool CdpGuard::isPredictedBarred(const Breakpoint& breakpoint) const {
    if (!m_predictsBarring || m_setup.debugAnyway)
        return false;
    const auto [forecast, module] = binary::forecast(m_setup.program, breakpoint);
    return module != nullptr && !module->launchers.empty() && !forecast.onHost;
}

Result<CdpGuard::Ruling> CdpGuard::ruleOn(std::uint64_t address, const std::string& function) {
    if (!mayBar())
        return Ruling::Allowed;
    WG_TRY(located, m_reader.modules().locate(address, function));
    const auto& module = located.module;
    if (module.empty())
        return located.isGone ? Ruling::Gone : Ruling::Allowed;
    if (const auto known = m_rulings.find(module); known != m_rulings.end())
        return known->second;

    // cuda-gdb writes the file anew for each function that is loaded, and reports the breakpoints again when it has.
    const auto bytes = platform::readFile(module);
    const auto cubin = binary::readElf(bytes);
    if (!cubin)
        return Ruling::Gone;
    const auto launchers = binary::launchersIn(*cubin);
    if (!launchers.empty())
        WG_CHECK(learnGpus());
    if (launchers.empty() || !mayBar())
        return m_rulings[module] = Ruling::Allowed;
    if (m_debuggee.isRunning())
        return Ruling::NeedsHalt;

    WG_TRY(busId, m_reader.modules().busIdOf(module));
    const auto gpus = candidates();
    const auto* gpu = gpus.size() == 1 ? gpus.front() : gpu::findByBusId(*m_machine, busId);
    return m_rulings[module] = gpu != nullptr && bars(*gpu, launchers) ? Ruling::Barred : Ruling::Allowed;
}

Result<bool> CdpGuard::mayBarLaunchers() {
    if (mayBar())
        WG_CHECK(learnGpus());
    return mayBar();
}

std::vector<std::string> CdpGuard::launchersToWatch() const {
    std::vector<std::string> symbols;
    for (const auto& module : m_setup.program.modules) {
        if (module.debugLevel == DebugLevel::Full && !mayBar())
            symbols.insert(symbols.end(), module.launchers.begin(), module.launchers.end());
    }
    return symbols;
}

std::vector<const Gpu*> CdpGuard::candidates() const {
    std::vector<const Gpu*> gpus;
    for (const auto& gpu : m_machine->gpus) {
        if (m_setup.chosenGpu.empty() || &gpu == m_machine->find(m_setup.chosenGpu))
            gpus.push_back(&gpu);
    }
    return gpus;
}

bool CdpGuard::mayBar() const {
    if (m_setup.debugAnyway || !m_setup.listGpus)
        return false;
    return !m_machine || std::ranges::any_of(candidates(), drivesDisplay);
}

Status CdpGuard::learnGpus() {
    if (!m_machine) {
        WG_TRY(machine, m_setup.listGpus());
        m_machine = std::move(machine);
    }
    return Done{};
}

bool CdpGuard::bars(const Gpu& gpu, const std::vector<std::string>& launchers) {
    const auto finding = gpu::barBreakpoints(*m_machine, gpu, launchers, m_setup.debugAnyway);
    if (!finding)
        return false;
    m_reason = concat("its module uses dynamic parallelism, and ", describe(gpu), " drives a display.");
    if (std::ranges::none_of(launchers, [&](const std::string& name) { return m_reported.contains(name); }))
        m_listener.found(*finding);
    m_reported.insert(launchers.begin(), launchers.end());
    return true;
}

} // namespace warpglass::breakpoints
