#pragma once

#include <optional>
#include <string>

namespace warpglass {

/// Slow work under way. An empty text says that it is over.
struct Progress {
    std::string text;
    std::optional<int> percent;

    bool operator==(const Progress&) const = default;
};

/// Whoever waits for slow work: told how far it is, and asked whether to go on.
class Supervisor {
public:
    virtual ~Supervisor() = default;

    virtual void report(const Progress& progress) = 0;
    /// The current piece of work is no longer wanted.
    virtual bool isCancelled() = 0;
    /// The whole session is to end, so not even cuda-gdb is worth waiting for.
    virtual bool isAbandoned() = 0;
};

} // namespace warpglass
