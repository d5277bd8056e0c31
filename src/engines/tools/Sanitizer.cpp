#include "engines/tools/Sanitizer.h"

#include "base/Text.h"
#include "platform/CommandOutput.h"

namespace warpglass::tools {

Result<Launch> underSanitizer(platform::EventLoop& loop, Supervisor& supervisor, const SanitizerSetup& setup,
                              Launch launch) {
    const auto found = platform::findOnPath("compute-sanitizer", setup.searchPath);
    if (!found)
        return Error{ErrorKind::Unavailable, "compute-sanitizer was not found. It comes with the CUDA toolkit, and in "
                                             "conda-forge's cuda-sanitizer-api."};
    const auto sanitizer = platform::absolute(*found);
    WG_TRY(help, platform::capture(loop, supervisor, {{{sanitizer, "--help"}}}, std::chrono::seconds(20)));

    // The sanitizer expands % in the log's name. CUDA 12.1's checks child processes only when it is told to.
    std::vector<std::string> arguments{"--tool",
                                       std::string(nameOf(setup.tool)),
                                       "--log-file",
                                       replaceAll(setup.log, "%", "%%"),
                                       "--print-limit",
                                       "2000",
                                       "--target-processes",
                                       "all"};
    // Since CUDA 12.8 it shortens paths and call stacks unless told not to. Earlier versions refuse these options.
    for (const auto* option : {"--strip-paths", "--backtrace-short"}) {
        if (contains(help.front().output, option))
            arguments.insert(arguments.end(), {option, "no"});
    }
    arguments.push_back(launch.program);
    launch.args.insert(launch.args.begin(), arguments.begin(), arguments.end());
    launch.program = sanitizer;
    launch.typedProgram.clear();
    return launch;
}

} // namespace warpglass::tools
