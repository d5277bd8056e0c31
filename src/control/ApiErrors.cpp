#include "control/ApiErrors.h"

#include "base/Text.h"
#include "link/KernelRegisters.h"
#include "model/Expression.h"

#include <algorithm>

namespace warpglass::control {
namespace {

/// Reads the launch's shape from the arguments of the toolkit's inline wrapper around the launch.
std::optional<explain::LaunchShape> shapeInFrame(engine::StopReader& reader) {
    explain::LaunchShape shape;
    auto& [grid, block, sharedBytes] = shape;
    for (const auto& [name, number] : {std::pair("gridDim.x", &grid.x),
                                       {"gridDim.y", &grid.y},
                                       {"gridDim.z", &grid.z},
                                       {"blockDim.x", &block.x},
                                       {"blockDim.y", &block.y},
                                       {"blockDim.z", &block.z}}) {
        const auto value = reader.memory().numberOf(name);
        if (!value)
            return std::nullopt;
        *number = static_cast<std::uint32_t>(*value);
    }
    if (const auto bytes = reader.memory().numberOf("sharedMem"))
        sharedBytes = *bytes;
    return shape;
}

} // namespace

bool ApiErrors::wantsHalts() const {
    constexpr unsigned mostIdleHalts = 32;
    return m_idleHalts < mostIdleHalts;
}

void ApiErrors::noteRemark(std::string_view text) {
    constexpr std::size_t mostReasons = 4;
    if (const auto reason = explain::driversReason(text); reason && std::ranges::count(m_driverSaid, *reason) == 0) {
        m_driverSaid.push_back(*reason);
        if (m_driverSaid.size() > mostReasons)
            m_driverSaid.erase(m_driverSaid.begin());
    }
    auto call = text.starts_with("warning: Cuda Runtime") ? explain::parseFailedCall(text) : std::nullopt;
    if (!call)
        return;
    call->driverSaid = std::exchange(m_driverSaid, {});
    if (const auto finding = m_calls.take(*call))
        m_listener.found(*finding);
}

Result<bool> ApiErrors::noteHalt(const Halt& halt) {
    auto call = explain::parseFailedCall(halt.detail);
    if (!call)
        return true;
    WG_TRY(frames, m_reader.threads().stack());
    call->callers = std::move(frames);
    const bool isFinal = !explain::FailedCalls::isRuntimeInternal(*call);
    if (isFinal)
        call->driverSaid = std::exchange(m_driverSaid, {});
    if (call->isLaunch())
        WG_CHECK(addLaunchFacts(*call));
    if (const auto finding = m_calls.take(*call))
        m_listener.found(*finding);
    else
        ++m_idleHalts;
    return isFinal;
}

Status ApiErrors::noteSignal(const Halt& halt) {
    if (!halt.detail.starts_with("SIGSEGV"))
        return Done{};
    WG_TRY(frames, m_reader.threads().stack());
    if (const auto finding = m_calls.takeCrash(frames))
        m_listener.found(*finding);
    return Done{};
}

Status ApiErrors::addLaunchFacts(explain::FailedCall& call) {
    call.kernel = explain::kernelLaunchedBy(call.callers);
    link::addRegisters(call, m_program);
    for (const auto& frame : call.callers) {
        if (call.shape || frame.file.empty() || !contains(frame.function, "cudaLaunchKernel"))
            continue;
        WG_CHECK(m_reader.threads().selectFrame(frame.level));
        call.shape = shapeInFrame(m_reader);
        WG_CHECK(m_reader.threads().selectFrame(0));
    }
    return Done{};
}

} // namespace warpglass::control
