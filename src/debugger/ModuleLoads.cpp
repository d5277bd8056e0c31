#include "debugger/ModuleLoads.h"

#include "binary/Bytes.h"
#include "binary/FatBinary.h"
#include "core/Text.h"
#include "debugger/Breakpoints.h"
#include "debugger/Detours.h"
#include "debugger/Memory.h"

#include <sys/mman.h>

namespace warpglass::debugger {
namespace {

/// What nvcc puts in `.nvFatBinSegment` for each module.
struct Wrapper {
    std::uint32_t magic, version;
    std::uint64_t fatBinary;
    std::uint64_t pieces; ///< In version 2, a list of addresses that ends with 0.
};

constexpr std::uint32_t wrapperMagic = 0x466243b1;
constexpr std::string_view wrapperArgument = "$rsi";

} // namespace

Status ModuleLoads::watch() {
    WG_TRY(hooks, m_breakpoints.insertUnlisted({"cuLibraryLoadData"}));
    if (!hooks.empty())
        m_hook = *hooks.begin();
    return Done{};
}

Result<std::string> ModuleLoads::readFatBinary(std::uint64_t address) {
    WG_TRY(header, m_memory.readHost(address, binary::fatBinaryHeaderSize));
    const auto size = binary::sizeOfFatBinary(header);
    return size ? m_memory.readHost(address, *size) : badInput("It is no fat binary.");
}

Result<std::optional<ModuleLoads::Offered>> ModuleLoads::offered() {
    WG_TRY(address, m_memory.numberOf(wrapperArgument));
    WG_TRY(bytes, m_memory.readHost(address, sizeof(Wrapper)));
    const auto wrapper = binary::readAt<Wrapper>(bytes, 0);
    if (wrapper.magic != wrapperMagic || m_swapped.contains(wrapper.fatBinary))
        return std::optional<Offered>();
    WG_TRY(loaded, readFatBinary(wrapper.fatBinary));
    Offered module{std::move(loaded)};
    for (auto at = wrapper.pieces; wrapper.version == 2 && at != 0; at += sizeof at) {
        WG_TRY(next, m_memory.numberOf("*(unsigned long*)" + toHex(at)));
        if (next == 0)
            break;
        WG_TRY(piece, readFatBinary(next));
        module.pieces.push_back(std::move(piece));
    }
    return std::optional(std::move(module));
}

Status ModuleLoads::beginSwap(const Halt& halt, std::string image) {
    constexpr std::int64_t unit = std::int64_t{1} << 21U;
    const auto size = (std::ssize(image) / unit + 1) * unit;
    WG_CHECK(m_detours.begin(halt, "mmap", {0, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0}));
    m_images[halt.selection.hostThread] = std::move(image);
    return Done{};
}

Result<std::optional<std::uint64_t>> ModuleLoads::finishSwap(const Halt& halt) {
    WG_TRY(room, m_detours.finish(halt));
    if (!room)
        return room;
    const auto image = std::move(m_images.extract(halt.selection.hostThread).mapped());
    if (static_cast<std::int64_t>(*room) <= 0)
        return std::optional<std::uint64_t>(0);
    WG_CHECK(m_memory.writeHost(*room, image));
    WG_CHECK(m_memory.numberOf(
        concat("*(unsigned long*)(", wrapperArgument, "+", offsetof(Wrapper, fatBinary), ") = ", toHex(*room))));
    m_swapped.insert(*room);
    return room;
}

} // namespace warpglass::debugger
