#pragma once

#include "probes/Instrument.h"
#include "probes/Scope.h"

namespace warpglass::probes {

/// What goes in at one site.
struct ProbeCode {
    std::string text;
    std::vector<Type> columns;
};

/// The condition comes first.
Result<std::vector<Syntax>> expressionsOf(const Probe& probe);

Result<ProbeCode> probeCode(const Probe& probe, std::span<const Syntax> expressions, const Scope& scope);
/// For the start of each function that a capture is in. With it a launch counts even if no thread reaches the line.
std::string launchClaimCode(const Probe& probe);

/// Declares the variables that the probe's code uses.
Result<std::string> probeVariables(const Probe& probe, std::span<const Syntax> expressions,
                                   const std::vector<Type>& columns);
std::string controlVariable(ProbeId probe, std::uint64_t size);

} // namespace warpglass::probes
