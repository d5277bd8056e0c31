#pragma once

#include "core/BuiltSource.h"
#include "protocol/Messages.h"

/// What goes with a run besides its stops: its build, its sources and its timeline.
namespace warpglass::protocol {

struct BuildReply {
    bool succeeded = false;
    std::string output;
};

/// Runs a command in the target's shell.
struct Build : Request<BuildReply> {
    static constexpr auto name = "warpglass/build";
    std::string command;
    std::string cwd;
};

struct SourcesBuiltEvent {
    static constexpr auto name = "warpglass/sourcesBuilt";
    std::vector<BuiltSource> sources;
};

struct ActivitiesEvent {
    static constexpr auto name = "warpglass/activities";
    std::vector<Activity> activities;
};

} // namespace warpglass::protocol
