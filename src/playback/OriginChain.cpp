#include "playback/OriginChain.h"

#include "base/Text.h"

#include <algorithm>

namespace warpglass::playback {

std::string OriginChain::libraryCallAt(const RecordedMemory::Touch& at) const {
    const auto frames = m_playback.framesAt(at.thread, at.moment);
    const auto own =
        std::ranges::find_if(frames, [&](const auto& each) { return isUsersPlace(m_playback.placeOf(each)); });
    return own == frames.begin() || own == frames.end() ? "" : m_playback.placeOf(own[-1]).function;
}

void OriginChain::add(Event event) {
    const auto [moment, position] = event.at;
    const auto& place = m_playback.usersPlaceAt(position, moment);
    const auto thread = m_playback.indexOf(position);
    const auto library = event.isCalculation ? libraryCallAt(event.at) : "";
    if (!library.empty()) {
        event.how = "worked out in " + library;
        event.value = event.valueAsReceived;
        event.inputs.clear();
    }
    auto* last = m_links.empty() ? nullptr : &m_links.back();
    const bool isSameLine =
        last != nullptr && std::tie(last->thread, last->line, last->file) == std::tie(thread, place.line, place.file);
    if (!isSameLine)
        m_stepsOnLine.clear();
    const bool isRepeat = !m_stepsOnLine.insert(&m_playback.trace().stepAt(moment)).second;
    if (isSameLine && m_repeats == 0 && last->value == event.value) {
        // The later instruction only passed the value on.
        last->moment = moment;
        last->how = m_lastHow = event.how;
        last->inputs = std::move(event.inputs);
        last->isUncertain = last->isUncertain || event.isUncertain;
    } else if (isSameLine && !library.empty() && m_lastHow == event.how) {
        return;
    } else if (isSameLine && isRepeat && event.isCalculation) {
        last->how = concat(m_lastHow, ", after ", counted(++m_repeats, "more step"), " of this line");
    } else {
        m_repeats = 0;
        m_lastHow = event.how;
        m_links.push_back({moment, place.file, place.line, m_playback.trace().recording().launch.block, thread,
                           std::move(event.value), std::move(event.how), event.isUncertain, std::move(event.inputs)});
    }
}

} // namespace warpglass::playback
