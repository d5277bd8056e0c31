#pragma once

#include "model/Numbers.h"
#include "model/ThreadFilter.h"

#include <vector>

namespace warpglass {

/// Asks for the values that expressions have at a line, in every thread of one launch.
struct CaptureRequest {
    static constexpr unsigned lastPass = 0;

    std::string file;
    int line = 0;
    std::vector<std::string> expressions;
    unsigned pass = 1;              ///< Which of a thread's passes of the line, from 1; or `lastPass`.
    std::optional<unsigned> launch; ///< The kernel's, from 1. Without it, the first that runs the line's function.
    Range blocks;                   ///< Flattened, with x fastest.
    std::uint64_t room = 0;         ///< In threads, when an earlier run has shown what the launch needs.

    bool operator==(const CaptureRequest&) const = default;
};

Status validate(const CaptureRequest& request);

/// What a capture holds. Its threads are in the order of their blocks, both flattened with x fastest.
struct CaptureShape {
    int line = 0; ///< A later one than was asked for, when that has no code.
    Extent gridDim;
    Extent blockDim;
    std::uint64_t firstBlock = 0;
    std::uint64_t blocks = 0;
    std::vector<NumberType> types; ///< One for each expression.
    bool isComplete = true;        ///< False when the launch had not ended, so more threads might have come.

    std::uint64_t threads() const { return blocks * volume(blockDim); }
    /// Of the thread at a position in the capture.
    BlockIdx blockOf(std::uint64_t position) const;
    ThreadIdx threadOf(std::uint64_t position) const { return threadAt(position % volume(blockDim), blockDim); }
};

struct CaptureEnding {
    std::optional<std::string> refusal; ///< Why there is no capture.
    std::optional<std::uint64_t> room;  ///< The launch was larger than its room. Another run with this would do.
};

struct Captured {
    CaptureRequest request;
    CaptureShape shape;
    std::vector<std::string> columns; ///< Little-endian values, which mean nothing in a thread that was not reached.
    std::string reached;              ///< A byte for each thread: 1 if it made the pass, and otherwise 0.
};

} // namespace warpglass
