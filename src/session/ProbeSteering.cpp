// The part of `Probing` that matches what the user wants with the probes that there are.
#include "session/Probing.h"

#include "core/Text.h"
#include "explain/ProbeFindings.h"

#include <algorithm>

namespace warpglass::session {

using probes::Settings;
using Slot = ProbedModule::Slot;

/// A breakpoint in the terms of probes.
struct Probing::Wish {
    BreakpointTable::Entry* entry = nullptr;
    probes::Place place;
    SplitCondition condition;
    Result<probes::Literals> literals = probes::Literals{};

    bool fits(const Slot& slot, const probes::Place& there) const {
        return !slot.probe.capture && slot.probe.place == there && literals &&
               (condition.rest.empty() || literals->shape == slot.literals.shape);
    }
};

Result<probes::Place> Probing::placeOf(const std::string& file, int line) {
    if (!m_sourceNames.contains(file)) {
        WG_TRY(name, m_table.nameForDebugger(file));
        m_sourceNames[file] = std::move(name);
    }
    return probes::Place{m_sourceNames[file], line};
}

Result<std::vector<Probing::Wish>> Probing::wishes() {
    std::vector<Wish> all;
    for (auto& entry : m_table.entries()) {
        const auto& wanted = entry.wanted;
        if (!hasPlace(wanted.kind) || wanted.instruction || !validate(wanted))
            continue;
        WG_TRY(place, wanted.kind == BreakpointKind::Line ? placeOf(wanted.file, wanted.line)
                                                          : probes::Place{.function = wanted.function});
        auto condition = splitCondition(*fullCondition(wanted));
        auto literals = probes::literalsOf({.condition = condition.rest});
        all.push_back({&entry, std::move(place), std::move(condition), std::move(literals)});
    }
    return all;
}

Result<ModuleShop::Orders> Probing::ordersFor(CaptureRun* capture) {
    ModuleShop::Orders orders{.mayRebuild = m_setup.isOn, .watchStores = m_watchpoints.any(), .capture = capture};
    WG_TRY(all, wishes());
    for (const auto& wish : all) {
        if (wish.literals)
            orders.breakpoints.push_back(
                {wish.place, wish.condition.rest, isConditional(wish.entry->wanted) && wish.entry->wanted.enabled});
    }
    if (capture != nullptr) {
        WG_TRY(place, placeOf(capture->request().file, capture->request().line));
        orders.capturePlace = std::move(place);
    }
    return orders;
}

bool Probing::waitsForLaunch(std::optional<unsigned> limit, const std::optional<probes::Place>& place) {
    const auto hasPlace = [&](ModuleShop::Module& module) { return module.find(*place).has_value(); };
    // A place that no module has may be in host code, which has no launches.
    if (!limit || (place && std::ranges::none_of(m_shop.modules(), hasPlace)))
        return false;
    const auto& ledger = m_library->ledger();
    return std::ranges::none_of(ledger.unfinished(), [&](const inject::Launched& launch) {
        if (launch.ordinal != *limit)
            return false;
        auto* module = place ? m_shop.numbered(ledger.kernelOf(launch).module) : nullptr;
        return module == nullptr || hasPlace(*module);
    });
}

void Probing::noteLaunchCounts() {
    const auto all = m_launches.hasLedger() ? wishes() : std::vector<Wish>();
    for (const auto& wish : all ? *all : std::vector<Wish>()) {
        auto& most = wish.entry->sightings.mostLaunches;
        for (auto& module : m_shop.modules()) {
            if (module.find(wish.place))
                most = std::max(most.value_or(0), m_library->ledger().mostLaunchesIn(module.number));
        }
    }
}

Status Probing::steerLaunchLimits(const std::vector<Wish>& all) {
    std::set<unsigned> limits;
    bool needsStarts = false;
    const auto parks = [&](std::optional<unsigned> limit, const std::optional<probes::Place>& place) {
        const bool waits = waitsForLaunch(limit, place);
        if (limit)
            limits.insert(*limit);
        needsStarts = needsStarts || (limit && !waits && m_launches.needsStartsFor(*limit));
        return waits;
    };
    for (auto& entry : m_table.entries()) {
        const auto wish = std::ranges::find(all, &entry, &Wish::entry);
        const auto kind = entry.wanted.kind;
        if (!m_launches.hasLedger() ||
            (wish == all.end() && kind != BreakpointKind::EveryLaunch && kind != BreakpointKind::Write))
            continue;
        const bool isParked = parks(entry.wanted.enabled ? entry.wanted.launch : std::nullopt,
                                    wish != all.end() ? std::optional(wish->place) : std::nullopt);
        m_needsHalt |= entry.isParked != isParked;
        m_table.setParked(entry, isParked);
    }
    if (m_capture && m_setup.isOn) {
        const auto& request = m_capture->request();
        WG_TRY(place, placeOf(request.file, request.line));
        m_capture->steer(parks(m_capture->isOver() ? std::nullopt : request.launch, place));
    }
    m_needsHalt |= m_table.wantLaunchHalts(needsStarts || (m_setup.isOn && m_watchpoints.awaitsScope()));
    if (m_library != nullptr)
        m_library->link().setLaunchLimits(limits);
    return Done{};
}

Status Probing::steer() {
    const bool hasWishes = m_library != nullptr || !m_setup.whyOff.empty();
    WG_TRY(all, hasWishes ? wishes() : std::vector<Wish>());
    WG_CHECK(steerLaunchLimits(all));
    steerWatchpoints();
    for (auto& module : m_shop.modules()) {
        if (module.probed)
            assignSlots(module, all);
    }
    bool awaitsFirstPass = false;
    for (const auto& wish : all) {
        auto& entry = *wish.entry;
        auto state = stateOf(wish);
        m_needsHalt |= state.serves != entry.probe.serves;
        m_table.setProbeState(entry, std::move(state));
        awaitsFirstPass |=
            entry.probe.serves && entry.isArmed() && entry.status.hits == 0 && entry.sightings.wasReached != true;
    }
    if (m_library != nullptr) {
        using enum inject::LastLook;
        m_library->link().setLastLook(m_capture && m_capture->needsLastLook() ? AfterItsWork
                                      : awaitsFirstPass                       ? AtOnce
                                                                              : None);
    }
    for (auto* module : m_shop.probed()) {
        for (const auto& slot : module->allSlots()) {
            const auto wish =
                std::ranges::find_if(all, [&](const Wish& each) { return each.entry->wanted.id == slot.owner; });
            if (!slot.probe.capture &&
                module->want(slot.probe.id, controlFor(slot, wish == all.end() ? nullptr : &*wish))) {
                m_hits.outdate(*module, slot.probe.id);
                m_earlyHits.clear();
            }
        }
    }
    return Done{};
}

std::string Probing::controlFor(const Slot& slot, const Wish* wish) const {
    const auto& own = slot.literals.values;
    if (wish == nullptr || !wish->entry->probe.serves || !wish->entry->isArmed() ||
        (m_aim && m_aim->breakpoint != slot.owner))
        return std::string(probes::controlBytes({}, own).size(), '\0');
    if (m_aim || wish->condition.rest.empty())
        return probes::controlBytes(
            {.mode = Settings::Mode::CoordinatesOnly, .threads = m_aim ? m_aim->threads : wish->condition.filter}, own);
    return probes::controlBytes({.mode = Settings::Mode::On, .threads = wish->condition.filter},
                                wish->literals->values);
}

/// A slot stays with its breakpoint for as long as it fits. One that is left over can serve any other at its place.
void Probing::assignSlots(ModuleShop::Module& module, const std::vector<Wish>& all) {
    auto& slots = module.probed->allSlots();
    std::map<Slot*, std::optional<BreakpointId>> before;
    for (auto& slot : slots)
        before[&slot] = std::exchange(slot.owner, std::nullopt);
    for (const auto round : {0, 1, 2}) {
        for (const auto& wish : all) {
            const auto id = wish.entry->wanted.id;
            const auto& there = module.find(wish.place);
            if (!there || std::ranges::count(slots, id, &Slot::owner) > 0)
                continue;
            const auto free = std::ranges::find_if(slots, [&](Slot& slot) {
                const bool isItsTurn =
                    round == 0 ? before[&slot] == id
                               : round == 2 || (wish.literals && wish.literals->shape == slot.literals.shape);
                return isItsTurn && !slot.owner && wish.fits(slot, *there);
            });
            if (free != slots.end())
                free->owner = id;
        }
    }
}

/// Probes serve a breakpoint in all of its modules or in none, as cuda-gdb cannot be kept out of a module to come.
BreakpointTable::ProbeState Probing::stateOf(const Wish& wish) {
    if (!m_setup.isOn)
        return {.whySlow = m_setup.whyOff};
    BreakpointTable::ProbeState state{.whySlow =
                                          "Its module did not pass through Warpglass's library as it was loaded."};
    if (!wish.literals)
        return {.whySlow = wish.literals.error().message};
    for (auto& module : m_shop.modules()) {
        const auto& there = module.find(wish.place);
        if (!there)
            continue;
        if (module.probed) {
            const auto& slots = module.probed->allSlots();
            if (const auto slot = std::ranges::find(slots, wish.entry->wanted.id, &Slot::owner); slot != slots.end()) {
                state = {.isAtHand = true,
                         .serves = isConditional(wish.entry->wanted) || m_aim,
                         .isBackedUp = m_isStepping && isConditional(wish.entry->wanted),
                         .note = module.registerNote};
                continue;
            }
        }
        if (const auto refusal = module.refusals.find({*there, wish.condition.rest}); refusal != module.refusals.end())
            return {.whySlow = refusal->second};
        return {.whySlow =
                    module.obstacle.empty() ? "Its module was loaded before this condition was set." : module.obstacle,
                .restartHelps = module.restartHelps};
    }
    return state;
}

void Probing::steerWatchpoints() {
    Watchpoints::Coverage coverage{.impossible = whyOff()};
    bool restartHelps = false;
    std::set<std::string> lacks;
    for (const auto& module : m_shop.modules()) {
        coverage.anyWatches |= module.probed && module.probed->watchesStores();
        if (module.hasStoresWatched || !module.outline.hasLines()) {
            lacks.insert({module.registerNote, module.storesNote});
        } else {
            restartHelps |= module.restartHelps;
            lacks.insert(module.obstacle.empty()
                             ? "A module was loaded before there was a watchpoint, so its stores are not seen."
                             : "The stores of a module are not seen. " + module.obstacle);
        }
    }
    lacks.erase("");
    coverage.lack = join({lacks.begin(), lacks.end()}, " ");
    if (restartHelps && m_watchpoints.any() && !std::exchange(m_offeredRestart, true))
        m_listener.found(explain::storesUnwatchedFinding());
    const auto ranges = probes::controlBytes(m_watchpoints.update(coverage));
    for (auto* module : m_shop.probed()) {
        if (module->watchesStores())
            module->want(probes::ProbeId::StoreWatcher, ranges);
    }
}

} // namespace warpglass::session
