#pragma once

#include "probes/Instrument.h"
#include "probes/Scope.h"
#include "probes/Syntax.h"

namespace warpglass::probes {

/// The PTX that is inserted at one site, and the types of the values that it captures.
struct ProbeCode {
    std::string text;
    std::vector<Type> columns;
};

/// Parses a probe's condition, if it has one, and then its capture's expressions.
Result<std::vector<Syntax>> expressionsOf(const Probe& probe);

Result<ProbeCode> probeCode(const Probe& probe, std::span<const Syntax> expressions, const Scope& scope);
/// Returns the code for a function's entry that picks the launch to capture, even if no thread of it reaches the line.
std::string launchClaimCode(const Probe& probe);

/// Declares the variables that the probe's code uses.
Result<std::string> probeVariables(const Probe& probe, std::span<const Syntax> expressions,
                                   const std::vector<Type>& columns);
std::string controlVariable(ProbeId probe, std::uint64_t size);

} // namespace warpglass::probes
