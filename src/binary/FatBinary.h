#pragma once

#include "base/Release.h"
#include "base/Result.h"

#include <cstdint>
#include <set>
#include <vector>

/// nvcc packs the device code of each module into a fat binary, with an image for each architecture.
namespace warpglass::binary {

constexpr std::string_view deviceCodeSection = ".nv_fatbin";
constexpr std::string_view relocatableCodeSection = "__nv_relfatbin";

struct Architecture {
    enum class Reach {
        Onward,
        Family, ///< sm_100f: its own generation only.
        Exact,  ///< sm_90a
    };

    bool isPtx = false;
    Release capability;
    Reach reach = Reach::Onward;
    auto operator<=>(const Architecture&) const = default;

    bool runsOn(const Release& gpu) const;
    /// "sm_90a", "compute_80".
    std::string name() const;
};

bool anyRunsOn(const std::set<Architecture>& architectures, const Release& gpu);

struct Image {
    enum class Packing { None, Lz4, Zstd };

    Architecture architecture;
    bool forDebugging = false; ///< Built with -G.
    Packing packing = Packing::None;
    std::string_view record; ///< Its header, and the room for what is stored.
    std::string_view stored;
    std::uint64_t unpackedSize = 0;

    Result<std::string> unpack() const;
    /// Of PTX: what ptxas was given beside the architecture.
    std::string_view assemblerOptions() const;
    /// The record with other content of the same size, if that can be packed into the same room.
    std::optional<std::string> recordWith(std::string_view content) const;
};

using FatBinary = std::vector<Image>;

constexpr std::size_t fatBinaryHeaderSize = 16;
/// From its header. Nothing if that is none, or claims more than 1 GiB.
std::optional<std::uint64_t> sizeOfFatBinary(std::string_view header);

/// Reads only the headers of all the fat binaries in a section. It stops at what it does not understand.
std::vector<FatBinary> readFatBinaries(std::string_view section);

} // namespace warpglass::binary
