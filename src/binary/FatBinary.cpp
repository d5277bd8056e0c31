#include "binary/FatBinary.h"

#include "base/Text.h"
#include "binary/Bytes.h"

#include <algorithm>
#include <array>
#include <lz4hc.h>
#include <zstd.h>

namespace warpglass::binary {
namespace {

struct ContainerHeader {
    std::uint32_t magic;
    std::uint16_t version, headerSize;
    std::uint64_t size;
};

struct ImageHeader {
    std::uint16_t kind, version;
    std::uint32_t headerSize;
    std::uint64_t paddedSize;
    std::uint32_t packedSize, optionsOffset;
    std::uint16_t formatMinor, formatMajor;
    std::uint32_t architecture, nameOffset, nameSize;
    std::uint64_t flags, reserved, unpackedSize;
};

constexpr std::uint32_t containerMagic = 0xBA55ED50;
constexpr std::uint16_t ptxKind = 1;
constexpr std::uint16_t cubinKind = 2;
constexpr std::uint64_t debugFlag = 0x2;
constexpr std::uint64_t lz4Flag = 0x2000;
constexpr std::uint64_t zstdFlag = 0x8000;
constexpr std::uint64_t exactFlag = 0x100000;
constexpr std::uint64_t familyFlag = 0x200000;
constexpr std::uint64_t largestImage = std::uint64_t{1} << 30U;

Image imageOf(const ImageHeader& header, std::string_view record) {
    const auto payload = record.substr(header.headerSize);
    using enum Architecture::Reach;
    using enum Image::Packing;
    const auto has = [&](std::uint64_t flag) { return (header.flags & flag) != 0; };
    const auto packing = has(zstdFlag) ? Zstd : has(lz4Flag) ? Lz4 : None;
    return {.architecture = {header.kind == ptxKind,
                             {static_cast<int>(header.architecture / 10), static_cast<int>(header.architecture % 10)},
                             has(exactFlag)    ? Exact
                             : has(familyFlag) ? Family
                                               : Onward},
            .forDebugging = has(debugFlag),
            .packing = packing,
            .record = record,
            .stored = packing == None ? payload : payload.substr(0, header.packedSize),
            .unpackedSize = header.unpackedSize};
}

FatBinary readImages(std::string_view bytes) {
    FatBinary images;
    while (true) {
        const auto header = readAt<ImageHeader>(bytes, 0);
        if (header.headerSize < sizeof header || !fits(bytes, header.headerSize, header.paddedSize))
            return images;
        if (header.kind == ptxKind || header.kind == cubinKind)
            images.push_back(imageOf(header, bytes.substr(0, header.headerSize + header.paddedSize)));
        bytes.remove_prefix(header.headerSize + header.paddedSize);
    }
}

} // namespace

bool Architecture::runsOn(const Release& gpu) const {
    if (reach == Reach::Exact)
        return gpu == capability;
    return gpu >= capability && (gpu.major == capability.major || (isPtx && reach == Reach::Onward));
}

bool anyRunsOn(const std::set<Architecture>& architectures, const Release& gpu) {
    return std::ranges::any_of(architectures, [&](const auto& each) { return each.runsOn(gpu); });
}

std::string Architecture::name() const {
    return concat(isPtx ? "compute_" : "sm_", capability.major, capability.minor,
                  reach == Reach::Exact    ? "a"
                  : reach == Reach::Family ? "f"
                                           : "");
}

Result<std::string> Image::unpack() const {
    if (packing == Packing::None)
        return std::string(stored);
    const auto damaged = badInput(concat("Its code for ", architecture.name(), " is damaged, or larger than 1 GiB."));
    if (unpackedSize > largestImage || stored.size() > largestImage ||
        (packing == Packing::Zstd ? ZSTD_getFrameContentSize(stored.data(), stored.size()) < unpackedSize
                                  : unpackedSize / 256 > stored.size()))
        return damaged;
    std::string bytes(unpackedSize, '\0');
    const auto size =
        packing == Packing::Zstd
            ? ZSTD_decompress(bytes.data(), bytes.size(), stored.data(), stored.size())
            : static_cast<std::size_t>(LZ4_decompress_safe(stored.data(), bytes.data(), static_cast<int>(stored.size()),
                                                           static_cast<int>(bytes.size())));
    if (size > bytes.size())
        return damaged;
    bytes.resize(size);
    return bytes;
}

std::string_view Image::assemblerOptions() const {
    const auto header = readAt<ImageHeader>(record, 0);
    if (!architecture.isPtx || header.optionsOffset == 0)
        return {};
    const auto own = record.substr(0, header.headerSize);
    const auto [offset, size] = readAt<std::array<std::uint32_t, 2>>(own, header.optionsOffset);
    return textAt(own, offset).substr(0, size);
}

std::optional<std::string> Image::recordWith(std::string_view content) const {
    auto header = readAt<ImageHeader>(record, 0);
    std::string result(record.substr(0, header.headerSize));
    if (packing == Packing::None)
        return result += content;
    for (const int level : {9, 19}) {
        std::string room(header.paddedSize, '\0');
        const auto size = packing == Packing::Zstd
                              ? ZSTD_compress(room.data(), room.size(), content.data(), content.size(), level)
                              : static_cast<std::size_t>(LZ4_compress_HC(content.data(), room.data(),
                                                                         static_cast<int>(content.size()),
                                                                         static_cast<int>(room.size()), level));
        if (size == 0 || size > room.size())
            continue;
        header.packedSize = static_cast<std::uint32_t>(size);
        std::memcpy(result.data(), &header, sizeof header);
        return result + room.replace(size, std::string::npos, room.size() - size, '\0');
    }
    return std::nullopt;
}

std::optional<std::uint64_t> sizeOfFatBinary(std::string_view header) {
    const auto read = readAt<ContainerHeader>(header, 0);
    return read.magic == containerMagic && read.size <= largestImage ? std::optional(read.headerSize + read.size)
                                                                     : std::nullopt;
}

std::vector<FatBinary> readFatBinaries(std::string_view section) {
    std::vector<FatBinary> all;
    // The linker pads between fat binaries with zeros.
    for (auto at = section.find_first_not_of('\0'); at != std::string_view::npos;) {
        const auto header = readAt<ContainerHeader>(section, at);
        if (header.magic != containerMagic || header.headerSize < sizeof header ||
            !fits(section, at + header.headerSize, header.size))
            break;
        if (auto images = readImages(section.substr(at + header.headerSize, header.size)); !images.empty())
            all.push_back(std::move(images));
        at = section.find_first_not_of('\0', at + header.headerSize + header.size);
    }
    return all;
}

} // namespace warpglass::binary
