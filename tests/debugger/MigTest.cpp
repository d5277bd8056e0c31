#include "client/Strings.h"
#include "support/CliReport.h"
#include "support/StandIns.h"

namespace warpglass::test {
namespace {

const std::string firstInstance = "MIG-0000000a-aaaa-bbbb-cccc-0123456789ab";
const std::string secondInstance = "MIG-0000000b-aaaa-bbbb-cccc-0123456789ab";

QStringList dividedCard() {
    return {StandInGpus::gpu("Large Card", 1, ""), qt("First Slice," + firstInstance + ",0000:01:00.0"),
            qt("Second Slice," + secondInstance + ",0000:01:00.0")};
}

json gpusSeenByDoctor(Words options) {
    options.insert(options.begin(), {"doctor", "/bin/true"});
    return reportOf(options, 0, "", {"gpus", "checks", "breakpoints"})["gpus"];
}

} // namespace

TEST(Mig, InstanceIsListedUnderItsOwnUuidWithItsCardsMode) {
    const StandInGpus gpus(dividedCard());
    const auto listed = gpusSeenByDoctor({});
    ASSERT_EQ(listed.size(), 1U) << listed;
    EXPECT_EQ(listed[0]["uuid"], firstInstance);
    EXPECT_EQ(listed[0]["mode"], "headless");
}

TEST(Mig, ChosenInstanceIsTheOneThatTheProgramSees) {
    const StandInGpus gpus(dividedCard());
    const Words printVariable{"--gpu", "0", "--", "/usr/bin/printenv", "CUDA_VISIBLE_DEVICES"};
    const auto outputWith = [&](Words arguments) {
        arguments.insert(arguments.end(), printVariable.begin(), printVariable.end());
        return reportOf(arguments)["output"];
    };
    EXPECT_EQ(outputWith({"run"}), firstInstance + "\n");
    EXPECT_EQ(outputWith({"run", "--env", "CUDA_VISIBLE_DEVICES=" + secondInstance}), secondInstance + "\n");
}

TEST(Mig, VisibleDevicesNameAnInstanceWithNvmlAlone) {
    if (hasGpu())
        GTEST_SKIP() << "needs a machine without the CUDA driver";
    const StandInGpus gpus(dividedCard(), StandInGpus::Libraries::Nvml);
    const auto listed = gpusSeenByDoctor({"--env", "CUDA_VISIBLE_DEVICES=MIG-0000000b"});
    ASSERT_EQ(listed.size(), 1U) << listed;
    EXPECT_EQ(listed[0]["name"], "Second Slice");
}

} // namespace warpglass::test
