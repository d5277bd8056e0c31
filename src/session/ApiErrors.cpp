#include "session/ApiErrors.h"

#include "binary/FatBinary.h"
#include "binary/Registers.h"
#include "core/Expression.h"
#include "core/Text.h"

#include <algorithm>

namespace warpglass::session {
namespace {

/// From the arguments of the toolkit's inline wrapper round the launch.
std::optional<explain::LaunchShape> shapeInFrame(debugger::Debugger& debugger) {
    explain::LaunchShape shape;
    auto& [grid, block, sharedBytes] = shape;
    for (const auto& [name, number] : {std::pair("gridDim.x", &grid.x),
                                       {"gridDim.y", &grid.y},
                                       {"gridDim.z", &grid.z},
                                       {"blockDim.x", &block.x},
                                       {"blockDim.y", &block.y},
                                       {"blockDim.z", &block.z}}) {
        const auto value = debugger.memory().numberOf(name);
        if (!value)
            return std::nullopt;
        *number = static_cast<std::uint32_t>(*value);
    }
    if (const auto bytes = debugger.memory().numberOf("sharedMem"))
        sharedBytes = *bytes;
    return shape;
}

/// From the cubins in a program or a library; the most, if it is built for several GPUs.
std::optional<unsigned> registersOf(const os::Path& file, const std::string& kernel) {
    const auto mapped = os::MappedFile::open(file, "program");
    const auto elf = binary::readElf(mapped ? (*mapped)->bytes() : "");
    std::optional<unsigned> most;
    for (const auto& images : binary::readFatBinaries(elf ? elf->bytesOf(binary::deviceCodeSection) : "")) {
        for (const auto& image : images) {
            const auto bytes = image.architecture.isPtx ? std::string() : image.unpack();
            const auto cubin = binary::readElf(bytes ? std::string_view(*bytes) : "");
            if (auto counts = cubin ? binary::registerCounts(*cubin) : std::map<std::string, unsigned>();
                counts.contains(kernel))
                most = std::max(most.value_or(0), counts[kernel]);
        }
        if (most)
            break;
    }
    return most;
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

Result<bool> ApiErrors::noteHalt(const debugger::Halt& halt) {
    auto call = explain::parseFailedCall(halt.detail);
    if (!call)
        return true;
    WG_TRY(frames, m_debugger.threads().stack());
    call->callers = std::move(frames);
    const bool isFinal = !explain::FailedCalls::isRuntimesOwn(*call);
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

Status ApiErrors::noteSignal(const debugger::Halt& halt) {
    if (!halt.detail.starts_with("SIGSEGV"))
        return Done{};
    WG_TRY(frames, m_debugger.threads().stack());
    if (const auto finding = m_calls.takeCrash(frames))
        m_listener.found(*finding);
    return Done{};
}

Status ApiErrors::addLaunchFacts(explain::FailedCall& call) {
    call.kernel = explain::kernelLaunchedBy(call.callers);
    addRegisters(call, m_program);
    for (const auto& frame : call.callers) {
        if (call.shape || frame.file.empty() || !contains(frame.function, "cudaLaunchKernel"))
            continue;
        WG_CHECK(m_debugger.threads().selectFrame(frame.level));
        call.shape = shapeInFrame(m_debugger);
        WG_CHECK(m_debugger.threads().selectFrame(0));
    }
    return Done{};
}

void addRegisters(explain::FailedCall& call, const os::Path& program) {
    if (!call.lacksRegisters())
        return;
    for (const auto& frame : call.callers) {
        if (!call.registers && isLaunchStub(frame.function))
            call.registers = registersOf(frame.library.empty() ? program : os::Path(frame.library), call.kernel);
    }
}

} // namespace warpglass::session
