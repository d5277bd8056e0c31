#pragma once

#include "probes/ProbeData.h"
#include "probes/Sites.h"
#include "probes/Syntax.h"

/// Puts probes into a module's PTX. They add to its code and change none of it, and all are off until they are set.
namespace warpglass::probes {

struct Capture {
    std::vector<std::string> expressions;
    std::uint64_t threads = 0;    ///< Room for so many, from the first of `Settings::blocks` on.
    bool countsBeyond255 = false; ///< Passes are then counted in 32 bits, and otherwise in 8.
};

/// Stops where its coordinates and its condition hold, or else captures there.
struct Probe {
    ProbeId id{};
    Place place;
    std::string condition; ///< May be empty.
    std::optional<Capture> capture;
};

/// The literals of a probe's expressions, for `controlBytes`.
struct Literals {
    std::vector<std::uint64_t> values;
    std::string shape; ///< Probes at one place that have the same shape have the same code.
};

Result<Literals> literalsOf(const Probe& probe);

struct Placement {
    /// Lines of the function's new PTX, counted from 1. A fault in them is the probe's own.
    struct Lines {
        std::string function;
        std::size_t first = 0;
        std::size_t last = 0;
    };

    int line = 0; ///< Of the source. It is a later one when the line that was asked for has no code.
    std::vector<Lines> sites;
    std::vector<Type> columns; ///< Of a capture.
};

struct Report {
    /// A probe goes into all of its sites or none. One whose place is not in this module is not listed.
    std::map<ProbeId, Result<Placement>> placements;
    std::size_t watchedStores = 0;
    std::set<std::string> unseenStores; ///< Opcodes.

    /// Whether any probe went in.
    bool hasProbes() const;
    /// Takes more sites of a probe. It is refused if any one is, or if their captures differ in type.
    void add(ProbeId probe, const Result<Placement>& more);
};

struct Instrumented {
    std::string ptx; ///< Empty when nothing was put in.
    Report report;
};

enum class Stores { Unchanged, Watched };

/// Under cuda-gdb, a fault is lost when its warp has exited before the GPU reports it, as after a bad store that is an
/// optimised kernel's last act. A fence before each exit keeps the warp until its stores have arrived.
enum class Exits { Unchanged, Fenced };

Result<Instrumented> instrument(std::string text, const std::vector<Probe>& probes, Stores stores,
                                Exits exits = Exits::Unchanged);

} // namespace warpglass::probes
