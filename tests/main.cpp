#include "support/Environment.h"

#include <gtest/gtest.h>

int main(int argc, char** argv) {
    testing::InitGoogleTest(&argc, argv);
    // Properties are tried on the same cases in every run, unless another seed is asked for.
    qputenv("RC_PARAMS", qEnvironmentVariable("RC_PARAMS", "seed=1 max_success=300").toLocal8Bit());
    const warpglass::test::Environment environment;
    return RUN_ALL_TESTS();
}
