#include "agent/Agent.h"
#include "agent/SelfTest.h"
#include "base/Version.h"
#include "log/Log.h"
#include "platform/Process.h"
#include "platform/Seeker.h"
#include "platform/Starter.h"
#include "platform/TemporaryFolder.h"

#include <cstdio>

int main(int argc, char** argv) {
    using namespace warpglass;
    const std::string_view flag = argc == 2 ? argv[1] : "";
    if (flag == agent::listGpusFlag) {
        agent::printGpus();
        return 0;
    }
    if (flag == agent::selfTestFlag)
        return agent::runSelfTestKernels();
    if (argc > 4 && std::string_view(argv[1]) == platform::seekFlag)
        return platform::seek({argv[2], argv[3], {argv + 4, argv + argc}});
    if (argc == 3 && std::string_view(argv[1]) == platform::startFlag)
        return platform::runStarter(argv[2]);
    if (flag == "--version") {
        std::printf("warpglass-agent %s\n", version);
        return 0;
    }
    if (argc > 1) {
        std::fputs("usage: warpglass-agent [--version]\n"
                   "Speaks the Debug Adapter Protocol on standard input and output.\n",
                   flag == "--help" ? stdout : stderr);
        return flag == "--help" ? 0 : 2;
    }

    platform::catchTerminationSignals();
    log::start(platform::userFolder("XDG_STATE_HOME", ".local/state") / "warpglass", "agent");
    platform::TemporaryFolder::sweep();
    return agent::Agent().serve();
}
