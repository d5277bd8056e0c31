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
        Family, ///< Runs only within its own generation, as sm_100f does.
        Exact,  ///< Runs only on exactly that architecture, as sm_90a does.
    };

    bool isPtx = false;
    Release capability;
    Reach reach = Reach::Onward;
    auto operator<=>(const Architecture&) const = default;

    bool runsOn(const Release& gpu) const;
    /// Returns a name such as "sm_90a" or "compute_80".
    std::string name() const;
};

bool anyRunsOn(const std::set<Architecture>& architectures, const Release& gpu);

struct Image {
    enum class Packing { None, Lz4, Zstd };

    Architecture architecture;
    bool forDebugging = false; ///< Built with -G.
    Packing packing = Packing::None;
    std::string_view record; ///< The image's header and its padded payload.
    std::string_view stored;
    std::uint64_t unpackedSize = 0;

    Result<std::string> unpack() const;
    /// For a PTX image, returns the options that ptxas was given, other than the architecture.
    std::string_view assemblerOptions() const;
    /// Returns `record` with other content of the same size, if that compresses into the same space.
    std::optional<std::string> recordWith(std::string_view content) const;
};

using FatBinary = std::vector<Image>;

/// Reads the size from a fat binary's header. Returns nothing for any other data, or for a size above 1 GiB.
std::optional<std::uint64_t> sizeOfFatBinary(std::string_view header);

/// Reads the headers of all the fat binaries in a section, up to the first that it does not understand.
std::vector<FatBinary> readFatBinaries(std::string_view section);

} // namespace warpglass::binary
