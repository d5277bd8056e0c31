#pragma once

#include "probes/Instrument.h"
#include "probes/Toolchain.h"

namespace warpglass::probes {

struct Module {
    binary::FatBinary loaded;
    std::vector<binary::FatBinary> pieces; ///< With -rdc, those that it was linked from.
    std::string assemblerOptions;          ///< For ptxas, beside those that the fat binary records.

    /// One for each source file.
    std::span<const binary::FatBinary> sources() const { return pieces.empty() ? std::span(&loaded, 1) : pieces; }
};

struct Rebuilt {
    std::string image; ///< A fat binary to load in the module's place. Empty when the module needs no change.
    Report report;
    /// Set when the registers were limited, as the probes would have left room for fewer threads in a block.
    std::optional<unsigned> registerLimit;
};

/// The cubin that the driver would load. Null when it would compile PTX instead, or has nothing to load.
const binary::Image* cubinFor(const binary::FatBinary& images, const Release& gpu);
/// The PTX that it would compile then.
const binary::Image* ptxFor(const binary::FatBinary& images, const Release& gpu);

/// Whether the module has PTX that gives the code that the driver would load.
Status checkHasPtx(const Module& module, const Release& gpu);

/// When an optimised module is worth a rebuild only for `Exits::Fenced`. One that is rebuilt anyway always gets them.
enum class Fences { Never, IfQuick, Always };

struct RebuildOptions {
    std::string tag; ///< For `withTag`.
    /// The probes are idle. Rather than take long for them, limit the registers, or use another release of ptxas than
    /// the module's own, the rebuild then fails with `WrongState`.
    bool isOptional = false;
    int driverGeneration = 0; ///< The latest major release of CUDA that the driver supports, if that is known.
    Fences fences = Fences::Never;
};

/// An error says why no probe can run in this module.
Result<Rebuilt> rebuild(Toolchain& tools, const Module& module, const Release& gpu, const std::vector<Probe>& probes,
                        Stores stores, const RebuildOptions& options = {});

} // namespace warpglass::probes
