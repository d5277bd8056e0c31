#pragma once

#include "check/CheckPlan.h"
#include "link/HostStacks.h"
#include "link/LibraryLink.h"

namespace warpglass::diagnosis {

/// One process of a checked run, with all that its library has told.
struct CheckedProcess {
    struct Module {
        std::optional<check::CheckPlan> plan; ///< It is absent if the module has no checks.
        std::string problem;                  ///< Why it has none although it has PTX.
    };

    /// A module whose kernels are rebuilt one by one, as they are launched.
    struct Sliced {
        inject::ModuleOffered offer;
        probes::Ptx ptx;
        std::optional<std::string> cacheKey;
    };

    /// Returns null unless the module has checks.
    const check::CheckPlan* planOf(std::uint64_t module) const {
        const auto found = modules.find(module);
        return found != modules.end() && found->second.plan ? &*found->second.plan : nullptr;
    }

    std::unique_ptr<link::LibraryLink> link;
    std::string rank;
    std::string name;                     ///< See `link::ProcessNames`.
    std::set<std::uint64_t> longLaunches; ///< Their serials. Those that the ledger no longer has have ended.
    link::Ledger ledger;
    link::HostStacks stacks;
    std::map<std::uint64_t, Module> modules;
    std::map<std::uint32_t, Sliced> sliced;
};

} // namespace warpglass::diagnosis
