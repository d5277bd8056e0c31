#include "client/settings/SettingsMerge.h"

#include "client/settings/PythonPreset.h"

#include <algorithm>
#include <functional>

namespace warpglass::client {
namespace {

template <typename T>
T mergeValue(const T& base, const T& ours, const T& theirs) {
    return ours == base ? theirs : ours;
}

/// Ours, without what they removed and with what they added. An edited item counts as one removed and one added.
template <typename T, typename Key = std::identity>
std::vector<T> mergeList(const std::vector<T>& base, std::vector<T> ours, const std::vector<T>& theirs, Key key = {}) {
    if (ours == base)
        return theirs;
    const auto has = [&](const std::vector<T>& list, const T& item) {
        return std::ranges::find(list, key(item), key) != list.end();
    };
    std::erase_if(ours, [&](const T& item) { return has(base, item) && !has(theirs, item); });
    for (const auto& item : theirs) {
        if (!has(base, item) && !has(ours, item))
            ours.push_back(item);
    }
    return ours;
}

/// Entry by entry, where adding or removing an entry is a change like any other.
template <typename T>
std::map<std::string, T> mergeMap(const std::map<std::string, T>& base, std::map<std::string, T> ours,
                                  const std::map<std::string, T>& theirs) {
    const auto entry = [](const std::map<std::string, T>& map, const std::string& name) {
        return map.contains(name) ? std::optional(map.at(name)) : std::nullopt;
    };
    std::erase_if(
        ours, [&](const auto& each) { return !theirs.contains(each.first) && entry(base, each.first) == each.second; });
    for (const auto& [name, value] : theirs) {
        const auto was = entry(base, name);
        if (was != value && (entry(ours, name) == was || !ours.contains(name)))
            ours[name] = value;
    }
    return ours;
}

/// Each window numbers its breakpoints and follows their lines by itself, so ids and anchors tell nothing apart.
Breakpoint withoutBookkeeping(Breakpoint breakpoint) {
    breakpoint.id = {};
    breakpoint.anchor.clear();
    return breakpoint;
}

Launch mergeLaunch(const Launch& base, Launch ours, const Launch& theirs) {
    const auto mergeFields = [&](auto... fields) {
        ((ours.*fields = mergeValue(base.*fields, ours.*fields, theirs.*fields)), ...);
    };
    mergeFields(&Launch::program, &Launch::args, &Launch::cwd, &Launch::gpu, &Launch::debugAnyway, &Launch::upload,
                &Launch::probes, &Launch::build, &Launch::follow, &Launch::commands);
    ours.env = mergeMap(base.env, ours.env, theirs.env);
    return ours;
}

Configuration mergeConfiguration(const Configuration& base, Configuration ours, const Configuration& theirs) {
    if (ours == base)
        return theirs;
    ours.name = mergeValue(base.name, ours.name, theirs.name);
    ours.launch = mergeLaunch(base.launch, ours.launch, theirs.launch);
    ours.breakpoints = mergeList(base.breakpoints, ours.breakpoints, theirs.breakpoints, withoutBookkeeping);
    ours.watches = mergeList(base.watches, ours.watches, theirs.watches);
    ours.warpWatch = mergeList(base.warpWatch, ours.warpWatch, theirs.warpWatch);
    ours.target = mergeValue(base.target, ours.target, theirs.target);
    ours.cudaGdb = mergeValue(base.cudaGdb, ours.cudaGdb, theirs.cudaGdb);
    ours.isUnconfirmed = mergeValue(base.isUnconfirmed, ours.isUnconfirmed, theirs.isUnconfirmed);
    return ours;
}

bool runSameProgram(const Configuration& one, const Configuration& other) {
    return one.launch.program == other.launch.program && scriptOf(one.launch) == scriptOf(other.launch);
}

bool areNamedAlike(const Configuration& one, const Configuration& other) {
    return one.name == other.name && runSameProgram(one, other);
}

/// Whether one may be the other after it was renamed, or given another program.
bool areRelated(const Configuration& one, const Configuration& other) {
    return (!one.name.empty() && one.name == other.name) || (!one.launch.program.empty() && runSameProgram(one, other));
}

/// Maps each configuration of a later version to the one in `base` that it came from. New ones are left out.
std::map<const Configuration*, const Configuration*> ancestorsOf(const Settings& later, const Settings& base) {
    using Likeness = bool (*)(const Configuration&, const Configuration&);
    const Likeness areEqual = [](const Configuration& one, const Configuration& other) { return one == other; };
    std::map<const Configuration*, const Configuration*> ancestors;
    std::vector<bool> isTaken(base.configurations.size());
    for (const auto match : {areEqual, Likeness(areNamedAlike), Likeness(areRelated)}) {
        for (const auto& each : later.configurations) {
            for (std::size_t index = 0; index < isTaken.size() && !ancestors.contains(&each); ++index) {
                if (!isTaken[index] && match(each, base.configurations[index])) {
                    isTaken[index] = true;
                    ancestors[&each] = &base.configurations[index];
                }
            }
        }
    }
    return ancestors;
}

/// Ours keep their order, so that the index of the active one stays true.
std::vector<Configuration> mergeConfigurations(const Settings& base, const Settings& ours, const Settings& theirs) {
    auto ourAncestors = ancestorsOf(ours, base);
    auto theirAncestors = ancestorsOf(theirs, base);
    std::vector<const Configuration*> unmatched;
    for (const auto& other : theirs.configurations)
        unmatched.push_back(&other);
    std::vector<Configuration> merged;
    for (const auto& own : ours.configurations) {
        const auto* was = ourAncestors[&own];
        const auto other = std::ranges::find_if(unmatched, [&](const Configuration* each) {
            return theirAncestors[each] == was && (was != nullptr || areNamedAlike(own, *each));
        });
        if (other == unmatched.end()) {
            merged.push_back(own);
            continue;
        }
        merged.push_back(mergeConfiguration(was != nullptr ? *was : Configuration{}, own, **other));
        unmatched.erase(other);
    }
    // What is left of theirs is new, or was deleted here. A deleted one comes back if they have worked on it since.
    for (const auto* other : unmatched) {
        const auto* was = theirAncestors[other];
        if (*other != Configuration{} && (was == nullptr || *was != *other))
            merged.push_back(*other);
    }
    return merged;
}

std::vector<Target> mergeTargets(const Settings& base, const Settings& ours, const Settings& theirs) {
    const auto byName = [](const Settings& settings) {
        std::map<std::string, Target> targets;
        for (const auto& target : settings.targets)
            targets[target.name] = target;
        return targets;
    };
    auto merged = mergeMap(byName(base), byName(ours), byName(theirs));
    std::vector<Target> inOrder;
    for (const auto* side : {&ours, &theirs}) {
        for (const auto& target : side->targets) {
            if (auto entry = merged.extract(target.name))
                inOrder.push_back(std::move(entry.mapped()));
        }
    }
    return inOrder;
}

} // namespace

Settings mergeSettings(const Settings& base, const Settings& ours, const Settings& theirs) {
    auto merged = ours;
    merged.configurations = mergeConfigurations(base, ours, theirs);
    merged.targets = mergeTargets(base, ours, theirs);
    merged.sourceFolders = mergeList(base.sourceFolders, ours.sourceFolders, theirs.sourceFolders);
    merged.recentDumps = mergeList(base.recentDumps, ours.recentDumps, theirs.recentDumps);
    merged.cudaGdb = mergeValue(base.cudaGdb, ours.cudaGdb, theirs.cudaGdb);
    merged.theme = mergeValue(base.theme, ours.theme, theirs.theme);
    merged.editor = mergeValue(base.editor, ours.editor, theirs.editor);
    return merged;
}

} // namespace warpglass::client
