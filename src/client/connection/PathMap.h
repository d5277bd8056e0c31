#pragma once

#include "client/connection/Target.h"

namespace warpglass::client {

/// Translates paths between this machine and a target. It looks at no file.
class PathMap {
public:
    PathMap() = default;
    /// Sources that are fetched from the target go below `cache`.
    PathMap(Target target, const QString& cache);

    /// A path that nothing translates comes back as it is.
    std::string toTarget(const std::string& local) const;
    /// By the user's mappings, and WSL's own. Empty when none applies.
    QString toLocal(const std::string& remote) const;
    /// Where the fetched copy of a file belongs, always inside the cache. Empty for a target that is not remote.
    QString copyOf(const std::string& remote) const;

private:
    Target m_target;
    QString m_copies;
};

} // namespace warpglass::client
