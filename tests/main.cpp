#include "os/Starter.h"
#include "support/Environment.h"

#include <gtest/gtest.h>

int main(int argc, char** argv) {
    // A test that drives cuda-gdb with no agent has this executable start its program.
    if (argc == 3 && std::string_view(argv[1]) == warpglass::os::startFlag)
        return warpglass::os::runStarter(argv[2]);
    testing::InitGoogleTest(&argc, argv);
    // Properties are tried on the same cases in every run, unless another seed is asked for.
    qputenv("RC_PARAMS", qEnvironmentVariable("RC_PARAMS", "seed=1 max_success=300").toLocal8Bit());
    const warpglass::test::Environment environment;
    return RUN_ALL_TESTS();
}
