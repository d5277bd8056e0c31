#include "binary/FrameRepair.h"

#include "binary/Bytes.h"
#include "binary/Elf.h"
#include "binary/FatBinary.h"

#include <set>

namespace warpglass::binary {
namespace {

std::uint64_t offsetIn(std::string_view whole, std::string_view part) {
    return static_cast<std::uint64_t>(part.data() - whole.data());
}

/// Points each entry at the CIE before it, which is how ptxas lays them out. Returns nothing if no pointer is wrong.
std::optional<std::string> repairedFrameTable(std::string_view table) {
    constexpr std::uint32_t wideFormat = 0xFFFFFFFF;
    constexpr std::uint64_t cieId = ~std::uint64_t{0};
    constexpr std::size_t pointerField = 12;
    std::string result(table);
    std::set<std::uint64_t> cieOffsets;
    bool hasBadPointer = false;
    for (std::uint64_t at = 0; readAt<std::uint32_t>(table, at) == wideFormat;) {
        const auto length = readAt<std::uint64_t>(table, at + sizeof wideFormat);
        if (length < sizeof cieId || !fits(table, at + pointerField, length))
            break;
        if (const auto pointer = readAt<std::uint64_t>(table, at + pointerField); pointer == cieId) {
            cieOffsets.insert(at);
        } else if (!cieOffsets.empty()) {
            hasBadPointer = hasBadPointer || !cieOffsets.contains(pointer);
            std::memcpy(result.data() + at + pointerField, &*cieOffsets.rbegin(), sizeof pointer);
        }
        at += pointerField + length;
    }
    return hasBadPointer ? std::optional(result) : std::nullopt;
}

} // namespace

std::vector<Patch> cubinRepairs(std::string_view cubin) {
    const auto elf = readElf(cubin);
    if (!elf || elf->find(".debug_info") == nullptr)
        return {};
    const auto table = elf->bytesOf(".debug_frame");
    auto bytes = repairedFrameTable(table);
    return bytes ? std::vector<Patch>{{offsetIn(cubin, table), std::move(*bytes)}} : std::vector<Patch>();
}

std::string patched(std::string bytes, const std::vector<Patch>& patches) {
    for (const auto& patch : patches)
        bytes.replace(patch.offset, patch.bytes.size(), patch.bytes);
    return bytes;
}

std::vector<Patch> dumpRepairs(std::string_view dump) {
    const auto elf = readElf(dump);
    std::vector<Patch> patches;
    if (!elf)
        return patches;
    for (const auto& section : elf->sections) {
        if (!section.name.starts_with(".cudbg.relfimg"))
            continue;
        for (auto& patch : cubinRepairs(section.bytes))
            patches.push_back({offsetIn(dump, section.bytes) + patch.offset, std::move(patch.bytes)});
    }
    return patches;
}

std::vector<Patch> programRepairs(std::string_view program) {
    const auto elf = readElf(program);
    std::vector<Patch> patches;
    for (const auto& images : readFatBinaries(elf ? elf->bytesOf(deviceCodeSection) : "")) {
        for (const auto& image : images) {
            const auto cubin = image.forDebugging && !image.architecture.isPtx ? image.unpack() : std::string();
            const auto repairs = cubin ? cubinRepairs(*cubin) : std::vector<Patch>();
            if (auto record = repairs.empty() ? std::nullopt : image.recordWith(patched(*cubin, repairs)))
                patches.push_back({offsetIn(program, image.record), std::move(*record)});
        }
    }
    return patches;
}

} // namespace warpglass::binary
