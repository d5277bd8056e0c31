#pragma once

#include "expr/Evaluator.h"
#include "playback/RecordedMemory.h"
#include "playback/ThreadRun.h"

namespace warpglass::playback {

/// One frame of a thread at one moment. For a caller's frame, the moment is that of its call.
struct FramePoint {
    std::shared_ptr<const ThreadRun> run;
    Moment moment{};
    std::size_t level = 0; ///< An index into the levels of the statement.
    Moment now{};          ///< Where the thread itself is, which is when its memory is read.
};

/// A recording with all that is worked out from it on demand.
class Playback {
public:
    explicit Playback(std::unique_ptr<Trace> trace) : m_trace(std::move(trace)) {}

    Trace& trace() { return *m_trace; }
    const Trace& trace() const { return *m_trace; }
    const RecordedMemory& memory() const;
    std::shared_ptr<const ThreadRun> runOf(unsigned thread) const;

    /// Returns a thread's frames at one of its moments, innermost first.
    std::vector<FramePoint> framesAt(unsigned thread, Moment moment) const;
    const SourcePlace& placeOf(const FramePoint& frame) const;
    std::vector<SourcePlace> chainAt(unsigned thread, Moment moment) const;
    /// Groups the threads that have not exited by their last item.
    std::map<Moment, std::vector<unsigned>> lastItems() const;
    /// Returns the innermost place of a thread's frames that is in the user's code, or else the innermost of all.
    const SourcePlace& usersPlaceAt(unsigned thread, Moment moment) const;
    std::shared_ptr<const expr::Scope> scopeOf(const FramePoint& frame) const;
    ThreadIdx indexOf(unsigned thread) const { return threadAt(thread, m_trace->recording().launch.blockDim); }

private:
    std::unique_ptr<Trace> m_trace;
    mutable std::optional<RecordedMemory> m_memory;
    mutable std::map<unsigned, std::shared_ptr<const ThreadRun>> m_runs;
    mutable std::size_t m_recordsInRuns = 0;
};

/// The registers and the memory of a frame, for the evaluator of expressions.
class FrameState final : public expr::ThreadState {
public:
    FrameState(const Playback& playback, FramePoint frame) : m_playback(playback), m_frame(std::move(frame)) {}

    Result<std::uint64_t> valueOf(const expr::Symbol& symbol) override { return valueOf(symbol.locator); }
    Result<std::uint64_t> addressOf(const expr::Symbol& symbol) override { return addressOf(symbol.locator); }
    Result<std::uint64_t> coordinate(std::string_view name) override;
    Result<std::string_view> bytesAt(const expr::Word& address, std::uint64_t size) override;
    bool isRecorded() const override { return true; }

    Result<std::uint64_t> valueOf(std::string_view registerName) const;
    /// A parameter of the kernel has a made-up offset in its space, and any other variable its generic address.
    Result<std::uint64_t> addressOf(std::string_view symbol) const;
    Result<std::string> read(std::optional<MemorySpace> space, std::uint64_t address, std::uint64_t size) const;

private:
    /// Returns the record that began the frame's call, or with `ofKernel` the thread.
    std::optional<std::uint32_t> entryRecord(bool ofKernel) const;
    Result<std::string> readParameters(std::uint64_t address, std::uint64_t size) const;

    const Playback& m_playback;
    FramePoint m_frame;
    std::deque<std::string> m_read;
};

} // namespace warpglass::playback
