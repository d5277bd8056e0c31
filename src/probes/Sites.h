#pragma once

#include "probes/Dwarf.h"
#include "probes/Flow.h"

namespace warpglass::probes {

/// A line of a file, or else the start of a function.
struct Place {
    std::string file;
    int line = 0;
    std::string function;

    auto operator<=>(const Place&) const = default;
};

/// One position in the code for a `Place`. A line of a template or of an inlined function has many.
struct Site {
    const Function* function = nullptr;
    std::shared_ptr<const Flow> flow; ///< The function's control-flow graph.
    std::size_t statement = 0;        ///< The index of the statement before which a probe is inserted.
    std::size_t entry = 0;            ///< The index at which code is inserted at the function's start.
    SourceMark mark;
    /// The function and the blocks that contain the site, outermost first. It is empty without -G.
    std::vector<const Entry*> scopes;
};

/// Returns no sites if the place is not in this module. A line without code moves to its function's next line with
/// code. A thread passes one site each time that it runs the line, even when the line's code is in several pieces.
std::vector<Site> findSites(const Ptx& ptx, const Dwarf& dwarf, const Place& place);

} // namespace warpglass::probes
