#include "explain/Access.h"
#include "explain/BarrierWaits.h"
#include "explain/FailedCalls.h"

#include <gmock/gmock.h>

namespace warpglass::test {
namespace {

using explain::Access;
using testing::HasSubstr;

/// The instruction with the index `faulted` has faulted, and the warp stands at the last.
Access accessIn(std::initializer_list<const char*> texts, std::uint64_t faulted) {
    std::vector<Instruction> function;
    for (const char* text : texts)
        function.push_back({16 * function.size(), text});
    return explain::accessAt(explain::parseSass(function), 16 * faulted, function.back().address,
                             [](unsigned, unsigned) { return std::nullopt; })
        .value();
}

explain::FailedCall failed(const std::string& name, int result, const Frame& caller = {0, "main", "/a.cu", 7, 100}) {
    return {.call = name, .result = result, .error = "an error", .callers = {{0, name}, caller}};
}

std::string rejectionOf(const explain::LaunchShape& shape, int result = 1) {
    auto call = failed("cudaLaunchKernel", result);
    call.shape = shape;
    return explain::FailedCalls().take(call).value().message;
}

} // namespace

TEST(FaultingAccess, AddressThatTheLoadOverwroteIsWorkedOutAgain) {
    const auto access = accessIn(
        {"IADD3 R2,P0,R6,R8,RZ", "IADD3.X R3,R7,RZ,RZ,P0,!PT", "LDG.E.64 R2,desc[UR4][R2.64+0x10]", "EXIT"}, 2);
    const Access::Registers registers{{"P0", 1}, {"R6", 0xffffff00}, {"R7", 0x7f00}, {"R8", 0x200}};
    EXPECT_THAT(access.registers, testing::ElementsAre("P0", "R6", "R7", "R8"));
    EXPECT_EQ(access.low(registers), 0x110U);
    EXPECT_EQ(access.high(registers), 0x7f01U);
    EXPECT_EQ(access.size, 8U);
}

TEST(FaultingAccess, HalfThatCannotBeHadIsNotGuessed) {
    const auto access = accessIn({"LDC.64 R2,c[0x0][0x210]", "LD.E R3,desc[UR4][R2.64]", "EXIT"}, 1);
    EXPECT_TRUE(access.low);
    EXPECT_FALSE(access.high);
    EXPECT_EQ(access.space, Access::Space::Generic);
}

TEST(FaultingAccess, GenericPointerThatComesFromTheStackIsLocal) {
    const auto access =
        accessIn({"IADD3 R2,P0,R1,R0,RZ", "LDC R3,c[0x0][0x24]", "LD.E R3,desc[UR4][R2.64]", "EXIT"}, 2);
    EXPECT_EQ(access.space, Access::Space::Local);
    EXPECT_EQ(access.low({{"R2", 0xe1fffc20}}), 0xfffc20U);
}

TEST(FailedCalls, EachIsToldOnceForItsPlaceAndNotWhenItComesBack) {
    explain::FailedCalls calls;
    EXPECT_TRUE(calls.take(failed("cudaMalloc", 2)));
    EXPECT_FALSE(calls.take(failed("cudaMalloc", 2)));
    EXPECT_FALSE(calls.take(failed("cudaGetLastError", 2)));
    EXPECT_TRUE(calls.take(failed("cudaMalloc", 2, {0, "main", "/a.cu", 9, 200})));
    EXPECT_FALSE(calls.take(failed("cudaEventQuery", 600)));
    EXPECT_FALSE(calls.take(failed("cudaFree", 1, {.library = "/lib/libcublas.so.13"})));
    calls.noteFault();
    EXPECT_FALSE(calls.take(failed("cudaMemcpy", 700)));
}

TEST(FailedCalls, BrokenLimitIsNamedWithoutTheDriversLog) {
    EXPECT_THAT(rejectionOf({{1, 1, 1}, {64, 32, 1}}), HasSubstr("Its block is (64,32,1)"));
    EXPECT_THAT(rejectionOf({{1, 70000, 1}, {32, 1, 1}}), HasSubstr("65535 in y and z"));
    EXPECT_THAT(rejectionOf({{0, 1, 1}, {32, 1, 1}}), HasSubstr("no threads"));
    EXPECT_THAT(rejectionOf({{1, 1, 1}, {32, 1, 1}, 50000}), HasSubstr("50000 bytes of dynamic shared memory"));
    EXPECT_THAT(rejectionOf({{1, 1, 1}, {32, 1, 1}}, 400), HasSubstr("stream"));
    EXPECT_THAT(rejectionOf({{1, 1, 1}, {1024, 1, 1}, 49152}), testing::EndsWith("an error."));
}

TEST(FailedCalls, OnlyACrashInsideTheDriverIsBlamedOnACall) {
    const Frame driver{.library = "/lib/libcuda.so.1"};
    const Frame caller{0, "main", "/a.cu", 7};
    explain::FailedCalls calls;
    EXPECT_THAT(calls.takeCrash({driver, {0, "cudaMemcpy"}, caller}).value().message,
                HasSubstr("cudaMemcpy at a.cu:7 crashed"));
    EXPECT_FALSE(calls.takeCrash({caller}));
    EXPECT_FALSE(calls.takeCrash({}));
}

TEST(BarrierWaits, ThreadsThatAreMerelyBehindAreNoFinding) {
    explain::BarrierWait wait{.waiting = 127, .awaited = {{5, 0, 0}}};
    EXPECT_FALSE(explain::barrierFinding(wait, 1, explain::Samples::Two));
    wait.isDeadlock = true;
    EXPECT_FALSE(explain::barrierFinding(wait, 1, explain::Samples::One));
    EXPECT_THAT(explain::barrierFinding(wait, 1, explain::Samples::Two).value().message, HasSubstr("another barrier"));
}

} // namespace warpglass::test
