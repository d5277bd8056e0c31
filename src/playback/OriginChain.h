#pragma once

#include "model/Values.h"
#include "playback/Playback.h"

namespace warpglass::playback {

/// Turns the instructions that made a value into the links that the user reads. A link's description is always that of
/// the value beside it.
class OriginChain {
public:
    /// What one instruction did in one thread.
    struct Event {
        RecordedMemory::Touch at;
        std::string value;
        /// The same bits as the code that got them reads them. A library often builds a float as a whole number.
        std::string valueAsReceived;
        std::string how;
        bool isUncertain = false;
        bool isCalculation = false; ///< It only works on registers, and the chain goes on behind it.
        std::vector<OriginInput> inputs;
    };

    explicit OriginChain(const Playback& playback) : m_playback(playback) {}

    /// Events come newest first.
    void add(Event event);
    const std::vector<OriginLink>& links() const { return m_links; }

private:
    /// Returns the function of a library that the user's code has called, or "" if the thread is in the user's code.
    std::string libraryCallAt(const RecordedMemory::Touch& at) const;

    const Playback& m_playback;
    std::vector<OriginLink> m_links;
    std::set<const Step*> m_stepsOnLine; ///< Those that have a link, since the chain came to the last link's line.
    std::size_t m_repeats = 0;           ///< How many further passes of those steps the last link stands for.
    std::string m_lastHow;
};

} // namespace warpglass::playback
