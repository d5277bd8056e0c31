#include "steering/CaptureRoom.h"

#include "base/SourcePath.h"
#include "base/Text.h"
#include "gpu/Nvml.h"
#include "steering/CapturePieces.h"

namespace warpglass::steering {

probes::Capture CaptureRoom::reserveOn(const std::string& busId) {
    // The launch's size is unknown until it begins. This much suffices for most, and leaves the program its memory.
    constexpr std::uint64_t usualRoom = std::uint64_t{1} << 28U;
    constexpr std::uint64_t step = std::uint64_t{1} << 16U;
    m_busId = busId;
    m_freeAtLoad = gpu::freeMemory(busId);
    const std::vector widest(m_request.expressions.size(), NumberType{.size = 8});
    const auto guess =
        std::min(usualRoom, m_freeAtLoad.value_or(4 * usualRoom) / 4) / bytesPerThread(widest, m_request.pass);
    return {m_request.expressions, m_request.room > 0 ? m_request.room : std::max(guess / step * step, step),
            counterSize(m_request.pass) > 1, m_request.room == 0};
}

std::string CaptureRoom::tooLarge(std::uint64_t threads, const std::vector<NumberType>& types,
                                  std::uint64_t free) const {
    constexpr std::uint64_t megabyte = 1'000'000;
    const auto each = bytesPerThread(types, m_request.pass);
    return concat("A capture of ", counted(threads, "thread"), " needs ",
                  threads / megabyte * each + threads % megabyte * each / megabyte, " MB, and the GPU has ",
                  free / megabyte, " MB free. Narrow it to a range of blocks.");
}

Status CaptureRoom::checkFits(const probes::Placement& placement) const {
    if (m_freeAtLoad && placement.room > *m_freeAtLoad / bytesPerThread(placement.columns, m_request.pass))
        return badInput(tooLarge(placement.room, placement.columns, *m_freeAtLoad));
    return Done{};
}

std::variant<CaptureShape, CaptureEnding> CaptureRoom::shapeOf(const probes::CapturedLaunch& launch,
                                                               const probes::Placement& placement) const {
    const auto end = std::min(volume(launch.gridDim), std::uint64_t{m_request.blocks.last} + 1);
    CaptureShape shape{placement.line,
                       launch.gridDim,
                       launch.blockDim,
                       m_request.blocks.first,
                       end - std::min<std::uint64_t>(m_request.blocks.first, end),
                       placement.columns,
                       placement.names};
    if (shape.blocks == 0)
        return refusal(concat("Its launch has only ", counted(volume(launch.gridDim), "block"), "."));
    if (shape.threads() <= placement.room)
        return shape;
    const auto free = gpu::freeMemory(m_busId);
    const auto each = bytesPerThread(shape.types, m_request.pass);
    if (free && shape.threads() > *free / each + placement.room)
        return refusal(tooLarge(shape.threads(), shape.types, *free + placement.room * each));
    return CaptureEnding{"The launch is too large for the capture buffer.", shape.threads()};
}

CaptureEnding CaptureRoom::refusal(const std::string& why) const {
    return {concat("The capture at ", baseName(m_request.file), ":", m_request.line, " cannot be made. ", why)};
}

CaptureEnding CaptureRoom::miss(bool wasPlaced) const {
    if (!wasPlaced)
        return refusal("No kernel with code for that line was loaded. Check that the program gets as far as that "
                       "kernel, that the line is right, and that the kernel is built with -G.");
    return refusal(m_request.launch ? concat("There was no launch ", *m_request.launch,
                                             " that ran the function that contains that line.")
                                    : "No launch ran the function that contains that line.");
}

} // namespace warpglass::steering
