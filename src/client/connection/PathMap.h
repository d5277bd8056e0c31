#pragma once

#include "client/connection/Target.h"

namespace warpglass::client {

/// Translates paths between this machine and a target. It works on the text alone, and never touches a file.
class PathMap {
public:
    PathMap() = default;
    /// Sources that are fetched from the target go below `cache`.
    PathMap(Target target, const QString& cache);

    /// A path to which no mapping applies is returned unchanged.
    std::string toTarget(const std::string& local) const;
    /// Translates by the user's mappings, and then by WSL's own. Returns an empty string when none applies.
    QString toLocal(const std::string& remote) const;
    /// Returns the path of a file's fetched copy, always inside the cache. It is empty unless the target is remote.
    QString copyOf(const std::string& remote) const;

private:
    Target m_target;
    QString m_copies;
};

} // namespace warpglass::client
