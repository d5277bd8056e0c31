#include "inspect/InlinedFrames.h"

#include <algorithm>

namespace warpglass::inspect {

Result<std::vector<Frame>> stackWithInlinedCalls(engine::StopReader& reader) {
    WG_TRY(frames, reader.threads().stack());
    if (frames.empty() || !reader.threads().selection().gpu)
        return std::move(frames);
    WG_TRY(facts, reader.modules().factsOf(frames.front()));
    if (!facts.isOptimised)
        return std::move(frames);
    std::vector<Frame> all;
    // The engine gives the frames of one real function the same address. They may be only some of the inlined calls.
    for (auto first = frames.begin(); first != frames.end();) {
        const auto end =
            std::find_if(first, frames.end(), [&](const Frame& each) { return each.address != first->address; });
        WG_TRY(chain, reader.modules().inlineChainAt(*first, first != frames.begin()));
        if (std::ssize(chain) <= end - first) {
            all.insert(all.end(), first, end);
            first = end;
            continue;
        }
        for (const auto& place : chain) {
            const bool isOutermost = &place == &chain.back();
            auto& frame = all.emplace_back(isOutermost ? end[-1] : *first);
            frame.function = place.function;
            frame.file = place.file;
            frame.line = place.line;
            frame.isPlaceOnly = &place != &chain.front() && (!isOutermost || end - first == 1);
        }
        first = end;
    }
    return all;
}

} // namespace warpglass::inspect
