#pragma once

#include "probes/Ptx.h"

namespace warpglass::probes {

enum class StoreKind {
    None,      ///< It writes neither global nor shared memory.
    Watchable, ///< A store or an atomic.
    Unseen,    ///< It writes them in a way that is not watched, as an asynchronous copy does.
};

StoreKind storeKindOf(const Statement& statement);

/// Takes the place of a watchable store. It makes the store, and then stops if that touched a `WatchedRange`.
std::string watchedStore(const Function& function, const Statement& statement);

} // namespace warpglass::probes
