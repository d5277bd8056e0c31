#pragma once

#include "base/Interface.h"
#include "expr/Scope.h"
#include "model/Stop.h"
#include "model/Warps.h"

namespace warpglass::engine {

/// One thing to read in a stopped thread.
struct Fetch {
    enum class Kind {
        Integer,   ///< The value of the variable that `locator` finds, as 8 bytes.
        Real,      ///< The same for a float of `size` bytes.
        AddressOf, ///< The address of that variable, or of what it refers to, as 8 bytes.
        Bytes,     ///< `size` bytes at `address`. Without a `space`, the address is one that the program could use.
    };

    Kind kind = Kind::Bytes;
    std::optional<MemorySpace> space;
    std::uint64_t address = 0;
    std::uint64_t size = 0;
    std::string locator;

    auto operator<=>(const Fetch&) const = default;
};

/// All that `src/expr` needs of an engine: what the names in a frame mean, and the bytes of variables and memory.
class Storage : public Interface {
public:
    struct Lane {
        WarpSlot slot;
        unsigned lane = 0;
        int frame = 0;
    };

    struct Request {
        std::optional<Lane> lane; ///< It is absent for the selected thread and frame.
        std::vector<Fetch> fetches;
    };

    /// Returns null if nothing is known about the frame's code. This also works while the program runs.
    virtual Result<std::shared_ptr<const expr::Scope>> scopeOf(const Frame& frame, bool isOnGpu) = 0;
    /// Returns one answer for each fetch, in order. What cannot be read is an error of kind `BadInput` or
    /// `Unavailable`.
    virtual Result<std::vector<Result<std::string>>> fetch(const std::vector<Request>& requests) = 0;
    /// Whether the bytes come from a recording.
    virtual bool isRecorded() const { return false; }
};

} // namespace warpglass::engine
