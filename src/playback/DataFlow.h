#pragma once

#include "playback/Playback.h"

namespace warpglass::playback {

/// Finds the earlier instruction that gave an instruction one of its values, in registers and across calls.
class DataFlow {
public:
    using Touch = RecordedMemory::Touch;

    /// What an `ld.param` has read.
    struct Passed {
        enum class Role { LaunchArgument, Argument, Result, UnrecordedResult };

        Role role = Role::Argument;
        std::size_t position = 0; ///< An argument's index.
        Moment inCallee{};
        std::optional<Touch> source; ///< It is absent for a constant, and where the log has no such value.
        bool isConstant = false;
    };

    explicit DataFlow(const Playback& playback) : m_playback(playback), m_trace(playback.trace()) {}

    const probes::Statement& statementAt(Moment moment) const { return m_trace.stepAt(moment).point.statement(); }
    /// Returns nothing if the value is not logged.
    std::optional<std::uint64_t> bitsAt(const Touch& at) const;
    /// Returns the write that gave a register the value which the instruction at `reader` reads.
    std::optional<Touch> writerOf(const Touch& reader, std::string_view registerName) const;
    /// The instruction at `load` must be an `ld.param`.
    Passed passedTo(const Touch& load) const;

private:
    bool isResult(Moment moment) const;
    Passed withSource(Passed passed, const Touch& load, Moment end, std::string_view slot) const;

    const Playback& m_playback;
    const Trace& m_trace;
};

/// Returns the name and the offset in an operand such as "[param0+4]".
std::pair<std::string_view, std::string_view> slotOf(const probes::Statement& statement);

} // namespace warpglass::playback
