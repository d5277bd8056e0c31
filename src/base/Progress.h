#pragma once

#include <optional>
#include <string>

namespace warpglass {

/// The state of a slow operation. An empty text means that the operation has ended.
struct Progress {
    std::string text;
    std::optional<int> percent;

    bool operator==(const Progress&) const = default;
};

/// The caller of a slow operation. The operation reports its progress to it, and asks it whether to continue.
class Supervisor {
public:
    virtual ~Supervisor() = default;

    virtual void report(const Progress& progress) = 0;
    /// Returns true when the current operation is no longer wanted.
    virtual bool isCancelled() = 0;
    /// Returns true when the whole session is ending, so that the operation should not even wait for cuda-gdb.
    virtual bool isAbandoned() = 0;
};

} // namespace warpglass
