#pragma once

#include "probes/Ptx.h"

namespace warpglass::probes {

enum class StoreKind {
    None,      ///< The statement writes neither global nor shared memory.
    Watchable, ///< A store or an atomic.
    Unseen,    ///< The statement writes such memory in a way that cannot be watched, as an asynchronous copy does.
};

StoreKind storeKindOf(const Statement& statement);

/// Returns the PTX that replaces a watchable store. It makes the store, and stops if that touched a `WatchedRange`.
std::string watchedStore(const Function& function, const Statement& statement);

} // namespace warpglass::probes
