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

/// One of the places in the code that a `Place` became, as a template or an inlined function has many.
struct Site {
    const Function* function = nullptr;
    std::shared_ptr<const Flow> flow; ///< Of the function.
    std::size_t statement = 0;        ///< A probe goes before this one.
    std::size_t entry = 0;            ///< The same, for the start of the function.
    SourceMark mark;
    /// The function and the blocks that it is in, outermost first. Empty without -G.
    std::vector<const Entry*> scopes;
};

/// Empty when the place is not in this module. A line with no code gives the next one of its function that has some.
/// A thread passes one site each time that it runs the line, even when the line's code is in several pieces.
std::vector<Site> findSites(const Ptx& ptx, const Dwarf& dwarf, const Place& place);

} // namespace warpglass::probes
