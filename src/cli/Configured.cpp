#include "cli/Configured.h"

#include "client/ConfigFile.h"
#include "client/Profile.h"
#include "client/Strings.h"
#include "core/SourcePath.h"

namespace warpglass::cli {

Status applyConfiguration(Options& options, const std::string& spec, bool isTrusted) {
    WG_TRY(chosen, client::chooseConfiguration(qt(spec)));
    options.config = {client::displayName(chosen.configuration), chosen.notes};
    if (chosen.configuration.isUnconfirmed && !isTrusted) {
        options.config->withheld = client::commandsOf(chosen.configuration, chosen.target);
        chosen = client::withoutCommands(chosen);
    }
    const auto& [configuration, target, notes] = chosen;
    const auto& saved = configuration.launch;
    auto& launch = options.launch;
    const auto fill = [](auto& typed, const auto& otherwise) {
        if (typed.empty())
            typed = otherwise;
    };
    if (launch.program.empty())
        std::tie(launch.program, launch.args) = std::tie(saved.program, saved.args);
    fill(launch.cwd, saved.cwd);
    // As in the window.
    if (saved.program.starts_with('/') && !saved.upload)
        fill(launch.cwd, saved.program.substr(0, saved.program.size() - baseName(saved.program).size()));
    fill(launch.gpu, saved.gpu);
    fill(launch.follow, saved.follow);
    fill(launch.cudaGdb, configuration.cudaGdb.empty() ? target.cudaGdb : configuration.cudaGdb);
    fill(launch.server.address, target.server.address);
    fill(launch.server.sysroot, target.server.sysroot);
    fill(options.breakpoints, configuration.breakpoints);
    fill(options.watches, configuration.watches);
    launch.env.insert(saved.env.begin(), saved.env.end());
    std::tie(launch.build, launch.commands) = std::tie(saved.build, saved.commands);
    launch.debugAnyway |= saved.debugAnyway;
    launch.upload |= saved.upload;
    launch.probes &= saved.probes;
    if (!options.target.isRemote())
        options.target = target;
    return Done{};
}

} // namespace warpglass::cli
