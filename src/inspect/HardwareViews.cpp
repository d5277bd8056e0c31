#include "inspect/HardwareViews.h"

#include "base/Text.h"

#include <algorithm>

namespace warpglass::inspect {
namespace {

using engine::StopReader;

Result<std::map<std::uint64_t, SourcePlace>> placesOf(StopReader& reader, const std::set<std::uint64_t>& distinct) {
    const std::vector addresses(distinct.begin(), distinct.end());
    WG_TRY(chains, reader.code().placesAt(addresses));
    std::map<std::uint64_t, SourcePlace> places;
    for (std::size_t index = 0; index < addresses.size(); ++index)
        places[addresses[index]] = usersPlaceIn(chains[index]);
    return places;
}

} // namespace

Result<WarpMap> mapWarps(StopReader& reader, const WarpMarks& marks) {
    WG_TRY(kernels, reader.gpu().kernels());
    WG_TRY(warps, reader.gpu().allWarps());
    std::set<std::uint64_t> addresses;
    for (const auto& warp : *warps)
        addresses.insert(warp.pc);
    WG_TRY(places, placesOf(reader, addresses));

    WarpMap map{kernels};
    std::map<std::uint64_t, std::pair<unsigned, bool>> sites;
    for (const auto& [address, place] : places) {
        WG_TRY(isAtBreakpoint, marks.isAtBreakpoint(address));
        if (map.places.empty() || map.places.back() != place)
            map.places.push_back(place);
        sites[address] = {static_cast<unsigned>(map.places.size() - 1), isAtBreakpoint};
    }
    for (const auto& warp : *warps) {
        if (map.blocks.empty() || map.blocks.back().kernel != warp.kernel || map.blocks.back().block != warp.block)
            map.blocks.push_back({warp.kernel, warp.block, warp.slot.device, warp.slot.sm});
        const auto [place, isAtBreakpoint] = sites.at(warp.pc);
        const auto state = warp.slot == marks.faulted            ? WarpState::Faulted
                           : isAtBreakpoint                      ? WarpState::AtBreakpoint
                           : marks.atBarrier.contains(warp.slot) ? WarpState::AtBarrier
                           : warp.divergent != 0                 ? WarpState::Diverged
                                                                 : WarpState::Running;
        map.blocks.back().warps.push_back({warp.index, state, warp.active, warp.divergent, place});
    }
    return map;
}

Result<std::vector<LaneFacts>> listLanes(StopReader& reader) {
    const auto gpuFocus = reader.threads().selection().gpu;
    if (!gpuFocus)
        return std::vector<LaneFacts>();
    WG_TRY(warp, reader.gpu().warpOf(*gpuFocus));
    WG_TRY(lanes, reader.gpu().lanesOf(warp));
    std::set<std::uint64_t> addresses;
    for (const auto& lane : lanes)
        addresses.insert(lane.address);
    addresses.erase(0);
    WG_TRY(places, placesOf(reader, addresses));
    for (auto& lane : lanes)
        lane.place = places[lane.address];
    return lanes;
}

Result<Resources> listResources(StopReader& reader) {
    WG_TRY(resources, reader.gpu().resources());
    WG_TRY(modules, reader.modules().loaded());
    std::ranges::sort(modules, [](const auto* one, const auto* other) {
        return std::tie(other->summary.debugLevel, one->summary.name) <
               std::tie(one->summary.debugLevel, other->summary.name);
    });
    for (auto& device : resources.devices) {
        for (auto& context : device.contexts) {
            for (const auto* module : modules) {
                if (module->context == context.id)
                    context.modules.push_back(module->summary);
            }
        }
    }
    return resources;
}

Result<Disassembly> listCode(StopReader& reader, const CodeRequest& request) {
    // The listed range moves in large steps, so that it mostly stays the same from one stop to the next.
    constexpr std::ptrdiff_t step = 512;
    constexpr std::ptrdiff_t most = 4 * step;
    const auto address = request.address.value_or(reader.threads().selection().frame.address);
    WG_TRY(whole, reader.code().disassemble(address));
    const auto& all = whole->instructions;
    const auto here =
        std::ranges::lower_bound(all, address - whole->start, {}, &ListedInstruction::offset) - all.begin();
    const auto first = std::clamp((here + step / 2) / step * step - most / 2, std::ptrdiff_t{0},
                                  std::max(std::ssize(all) - most, std::ptrdiff_t{0}));
    Disassembly code{concat(toHex(whole->start), " ", whole->size, " ", first, " ", whole->symbol),
                     whole->symbol,
                     whole->function,
                     whole->onGpu,
                     whole->start,
                     whole->size,
                     whole->files};
    code.problem = whole->problem;
    if (code.key != request.known)
        code.instructions.assign(all.begin() + first, all.begin() + std::min(first + most, std::ssize(all)));
    if (const auto faulted = reader.threads().selection().gpu ? reader.memory().numberOf("$errorpc") : 0)
        code.errorAddress = *faulted;
    return code;
}

Result<std::vector<Register>> listRegisters(StopReader& reader, LaneScope scope) {
    const auto gpuFocus = reader.threads().selection().gpu;
    if (!gpuFocus || scope == LaneScope::Thread)
        return reader.lanes().registers(std::nullopt);
    WG_TRY(warp, reader.gpu().warpOf(*gpuFocus));
    return reader.lanes().registers(warp);
}

} // namespace warpglass::inspect
