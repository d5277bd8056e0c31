#include "cli/Configured.h"

#include "client/Strings.h"
#include "client/settings/ConfigFile.h"
#include "client/settings/Profile.h"

namespace warpglass::cli {

Status applyConfiguration(Options& options, const std::string& spec, bool isTrusted, bool keepsTarget) {
    WG_TRY(chosen, client::chooseConfiguration(qt(spec)));
    options.config = {client::displayName(chosen.configuration), chosen.notes};
    if (chosen.configuration.isUnconfirmed && !isTrusted) {
        options.config->withheld = client::commandsOf(chosen.configuration, chosen.target);
        chosen = client::withoutCommands(chosen);
    }
    const auto& configuration = chosen.configuration;
    const auto& saved = configuration.launch;
    auto& launch = options.launch;
    const auto fill = [](auto& typed, const auto& otherwise) {
        if (typed.empty())
            typed = otherwise;
    };
    if (launch.program.empty())
        std::tie(launch.program, launch.args) = std::tie(saved.program, saved.args);
    fill(launch.cwd, saved.cwd);
    fill(launch.gpu, saved.gpu);
    fill(launch.follow, saved.follow);
    fill(launch.cudaGdb, configuration.cudaGdb);
    fill(options.breakpoints, configuration.breakpoints);
    fill(options.watches, configuration.watches);
    launch.env.insert(saved.env.begin(), saved.env.end());
    std::tie(launch.build, launch.commands) = std::tie(saved.build, saved.commands);
    launch.debugAnyway |= saved.debugAnyway;
    launch.upload |= saved.upload;
    launch.probes &= saved.probes;
    if (!keepsTarget) {
        auto typed = std::exchange(options.target, chosen.target);
        auto& target = options.target;
        fill(typed.sshCommand, target.sshCommand);
        target.sshCommand = typed.sshCommand;
        // ssh uses the first value that it gets for an option, so those from the command line go first.
        target.sshOptions.insert(target.sshOptions.begin(), typed.sshOptions.begin(), typed.sshOptions.end());
        fill(launch.cudaGdb, target.cudaGdb);
        fill(launch.server.address, target.server.address);
        fill(launch.server.sysroot, target.server.sysroot);
    }
    fill(launch.cwd, client::defaultFolder({.program = saved.program, .upload = launch.upload}, options.target));
    return Done{};
}

} // namespace warpglass::cli
