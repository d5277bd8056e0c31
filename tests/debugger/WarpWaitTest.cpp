#include "explain/WarpWaits.h"
#include "support/CliReport.h"

namespace warpglass::test {
namespace {

using explain::LaneGroup;
using explain::WarpSync;

/// The instructions are 16 bytes apart, from address 0.
explain::Listing listingOfTexts(std::initializer_list<const char*> texts) {
    std::vector<Instruction> function;
    for (const char* text : texts)
        function.push_back({instructionSize * function.size(), text});
    return explain::parseSass(function);
}

LaneGroup inShuffle(std::uint32_t lanes, std::uint64_t pc, std::uint32_t mask, bool isCollective = false) {
    return {lanes, pc, WarpSync{WarpSync::Kind::Shuffle, "R4", isCollective}, mask};
}

} // namespace

TEST(WarpWaitDump, ShuffleIsBlamedWithItsLineMaskAndLanes) {
    for (const QString name : {"shuffle_mask_hang", "shuffle_mask_hang_optimised"}) {
        const auto report = reportOf({"core", projectFile("tests/data/" + name + ".nvcudmp.xz")});
        ASSERT_EQ(codesIn(report), Words{"warp-wait"});
        EXPECT_EQ(report["findings"][0]["line"], 12);
        EXPECT_EQ(report["stop"]["thread"], json({96, 0, 0}));
        EXPECT_THAT(
            report["findings"][0]["message"],
            testing::StartsWith("In block (7,0,0) of cell_maximum, threads (96,0,0) to (103,0,0) wait in a "
                                "shuffle at shuffle_mask_hang.cu:12. Its mask, 0xffffffff, also names threads "
                                "(104,0,0) to (127,0,0), which wait at the barrier at shuffle_mask_hang.cu:15"));
    }
}

TEST(WarpWaits, EachOperationIsToldFromTheGatheringBeforeABarrier) {
    const auto listing = listingOfTexts(
        {"WARPSYNC R5", "ISETP.NE.AND P0,PT,R4,RZ,PT", "VOTE.ANY R0,PT,P0", "WARPSYNC c[0x0][0x168]", "MATCH.ANY R0,R7",
         "WARPSYNC.COLLECTIVE R15,0x80", "NOP", "ENDCOLLECTIVE", "WARPSYNC.ALL", "STS [R3],R2",
         "BAR.SYNC.DEFER_BLOCKING 0x0", "WARPSYNC.ALL", "SHFL.UP PT,R3,R2,0x1,RZ", "EXIT"});
    EXPECT_EQ(explain::warpSyncAt(listing, 0x00).value().kind, WarpSync::Kind::Vote);
    EXPECT_EQ(explain::warpSyncAt(listing, 0x30).value().mask, "c[0x0][0x168]");
    EXPECT_EQ(explain::warpSyncAt(listing, 0x50).value().kind, WarpSync::Kind::SyncWarp);
    EXPECT_FALSE(explain::warpSyncAt(listing, 0x80));
    EXPECT_EQ(explain::barrierHolding(listing, 0x80), 0xa0U);
    EXPECT_EQ(explain::warpSyncAt(listing, 0xb0).value().mask, "0xffffffff");
}

TEST(WarpWaits, OnlyLivingLanesThatTheMaskNamesAreAwaited) {
    const LaneGroup atBarrier{.lanes = 0xff00, .pc = 0x200, .isBeforeBarrier = true};
    EXPECT_FALSE(explain::warpWaitAmong(std::array{inShuffle(0xff, 0x100, 0xffff00ff), atBarrier}));
    const auto wait = explain::warpWaitAmong(std::array{inShuffle(0xff, 0x100, 0xffff0fff), atBarrier}).value();
    EXPECT_EQ(wait.awaitedLanes, 0xf00U);
    EXPECT_TRUE(wait.isDeadlock());
}

TEST(WarpWaits, TwoOperationsDeadlockOnlyWhenEachAwaitsTheOther) {
    const auto waitWith = [](const LaneGroup& other) {
        return explain::warpWaitAmong(std::array{inShuffle(0xff, 0x100, 0xffff, true), other});
    };
    EXPECT_TRUE(waitWith(inShuffle(0xff00, 0x200, 0xffffffff)).value().isDeadlock());
    EXPECT_FALSE(waitWith(inShuffle(0xff00, 0x200, 0xff00)).value().isDeadlock());
    EXPECT_FALSE(waitWith(inShuffle(0xff00, 0x200, 0xffff, true)));
}

TEST(WarpWaits, LanesThatAreMerelyBehindAreNoFinding) {
    auto wait = explain::warpWaitAmong(std::array{inShuffle(0xfe, 0x100, 0xff), LaneGroup{1, 0x40}}).value();
    wait.blockDim = {32, 1, 1};
    EXPECT_FALSE(explain::warpWaitFinding(wait, 1, explain::Samples::Two));
    wait.awaited = explain::WarpWait::Awaited::Spinning;
    EXPECT_FALSE(explain::warpWaitFinding(wait, 1, explain::Samples::One));
    EXPECT_THAT(explain::warpWaitFinding(wait, 1, explain::Samples::Two).value().message,
                testing::HasSubstr("names thread (0,0,0), which is in a loop"));

    const auto loop =
        listingOfTexts({"LDG.E R0,[R2.64]", "@P0 BRA 0x0", "CALL.ABS.NOINC 0x900", "NOP", "@P1 BRA 0x20"});
    const std::array<std::uint64_t, 1> waitingCall{0x30};
    EXPECT_TRUE(explain::isInLoopApartFromWarp(loop, 0x00, waitingCall));
    EXPECT_FALSE(explain::isInLoopApartFromWarp(loop, 0x20, waitingCall));
}

} // namespace warpglass::test
