#pragma once

#include "probes/Instrument.h"
#include "probes/Toolchain.h"

namespace warpglass::probes {

struct Module {
    binary::FatBinary loaded;
    std::vector<binary::FatBinary> pieces; ///< With -rdc, those that it was linked from.

    /// One for each source file.
    std::span<const binary::FatBinary> sources() const { return pieces.empty() ? std::span(&loaded, 1) : pieces; }
};

struct Rebuilt {
    std::string image; ///< A fat binary to load in the module's place. Empty when the module needs no change.
    Report report;
    /// Set when the registers were limited, as the probes would have left room for fewer threads in a block.
    std::optional<unsigned> registerLimit;
};

Status checkHasPtx(const Module& module, const Release& gpu);

struct Manner {
    std::string tag; ///< For `withTag`.
    /// Rather than take long or limit the registers, the rebuild then fails with `WrongState`.
    bool isOptional = false;
};

/// An error says why no probe can run in this module.
Result<Rebuilt> rebuild(Toolchain& tools, const Module& module, const Release& gpu, const std::vector<Probe>& probes,
                        Stores stores, const Manner& manner = {});

} // namespace warpglass::probes
