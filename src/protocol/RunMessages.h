#pragma once

#include "model/BuiltSource.h"
#include "protocol/Messages.h"

/// The messages about a run's build, its sources and its timeline.
namespace warpglass::protocol {

struct BuildReply {
    bool succeeded = false;
    std::string output;
};

/// Runs a command in the target's shell.
struct Build : Request<"warpglass/build", BuildReply> {
    std::string command;
    std::string cwd;
};

struct SourcesBuiltEvent {
    static constexpr auto name = "warpglass/sourcesBuilt";
    std::vector<BuiltSource> sources;
    std::vector<std::string> missing; ///< The files in `sources` that the target lacks, or has in another version.
};

/// Gives the agent the text of a source file that the target lacks. It is kept until the session ends.
struct SourceCopy : Request<"warpglass/sourceCopy"> {
    std::string file;
    std::string text;
};

struct ActivitiesEvent {
    static constexpr auto name = "warpglass/activities";
    std::vector<Activity> activities;
};

} // namespace warpglass::protocol
