#include "agent/Agent.h"
#include "agent/SelfTestProgram.h"
#include "core/Version.h"
#include "log/Log.h"
#include "os/Process.h"
#include "os/Seeker.h"
#include "os/Starter.h"
#include "os/TemporaryFolder.h"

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
    if (argc > 4 && std::string_view(argv[1]) == os::seekFlag)
        return os::seek({argv[2], argv[3], {argv + 4, argv + argc}});
    if (argc == 3 && std::string_view(argv[1]) == os::startFlag)
        return os::runStarter(argv[2]);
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

    os::catchTerminationSignals();
    log::start(os::userFolder("XDG_STATE_HOME", ".local/state") / "warpglass", "agent");
    os::TemporaryFolder::sweep();
    return agent::Agent().serve();
}
