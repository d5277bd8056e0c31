#pragma once

#include "probes/Instrument.h"
#include "probes/Toolchain.h"

namespace warpglass::probes {

struct Module {
    binary::FatBinary loaded;
    std::vector<binary::FatBinary> pieces; ///< With -rdc, those that it was linked from.
};

struct Rebuilt {
    std::string image; ///< A fat binary to load in the module's place. Empty when the module needs no change.
    Report report;
    /// Set when the registers were limited, as the probes would have left room for fewer threads in a block.
    std::optional<unsigned> registerLimit;
};

/// An error says why no probe can run in this module.
Result<Rebuilt> rebuild(Toolchain& tools, const Module& module, const Release& gpu, const std::vector<Probe>& probes,
                        Stores stores);

} // namespace warpglass::probes
