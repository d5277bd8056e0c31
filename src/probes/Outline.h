#pragma once

#include "binary/Code.h"
#include "binary/KernelFacts.h"
#include "model/BuiltSource.h"
#include "probes/Rebuild.h"

namespace warpglass::probes {

/// Which places a module has code for. It is quick to make, and outlives the module's bytes.
class Outline {
public:
    Outline(const Module& module, const Release& gpu);

    /// The place, with its file named as the module names it. Without a cubin to go by, it errs towards finding it.
    std::optional<Place> find(const Place& place) const;
    std::optional<binary::KernelFacts> factsOf(std::string_view kernel) const;
    bool hasLines() const { return !m_code.files.empty(); }
    const std::vector<BuiltSource>& sources() const { return m_sources; }
    bool launchesKernels() const { return m_launchesKernels; }

private:
    void addPtx(std::string_view ptx);

    binary::Code m_code;
    binary::FactsByKernel m_kernels;
    std::vector<BuiltSource> m_sources;
    bool m_knowsLines = false;
    bool m_launchesKernels = false;
};

} // namespace warpglass::probes
