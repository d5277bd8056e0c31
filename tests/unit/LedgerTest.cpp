#include "link/Ledger.h"
#include "explain/FaultCause.h"

#include <gmock/gmock.h>

namespace warpglass::test {
namespace {

using namespace inject;
using explain::FaultEvidence;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

constexpr std::uint64_t lowest = 0x7f00'0000'0000;

std::vector<std::uint64_t> serialsIn(const link::Ledger& ledger) {
    std::vector<std::uint64_t> serials;
    for (const auto& launch : ledger.unfinished())
        serials.push_back(launch.serial);
    return serials;
}

/// Thread N of a warp has stored to the Nth address, and none of them can be read.
FaultEvidence storeTo(std::initializer_list<std::uint64_t> addresses) {
    FaultEvidence evidence{.fault = {"Warp Illegal Address"},
                           .kernel = "fill",
                           .access = explain::Access{.space = explain::Access::Space::Global, .writes = true}};
    for (const auto address : addresses)
        evidence.lanes.push_back({{static_cast<std::uint32_t>(evidence.lanes.size()), 0, 0},
                                  static_cast<std::uint32_t>(address),
                                  static_cast<std::uint32_t>(address >> 32U)});
    return evidence;
}

explain::Access accessAt(std::size_t faulted, std::initializer_list<const char*> texts) {
    std::vector<Instruction> function;
    for (const char* text : texts)
        function.push_back({16 * function.size(), text});
    // Each argument's two words hold their own offsets.
    const auto read = [](unsigned, unsigned offset) { return offset >= 0x210 ? std::optional(offset) : std::nullopt; };
    return explain::accessAt(explain::parseSass(function), 16 * faulted, function.back().address, read).value();
}

} // namespace

TEST(Ledger, AWaitEndsOnlyTheEarlierLaunchesOfItsStream) {
    link::Ledger ledger;
    for (const std::uint64_t serial : {1U, 2U, 3U, 4U})
        ledger.take(Launched{.serial = serial, .context = 1, .stream = 1 + serial % 2});
    ledger.take(Finished{.context = 1, .stream = 2, .lastSerial = 2});
    EXPECT_THAT(serialsIn(ledger), ElementsAre(2, 3, 4));
    ledger.take(Finished{.context = 2, .stream = 0, .lastSerial = 4});
    ledger.take(Rejected{4, 4});
    EXPECT_THAT(serialsIn(ledger), ElementsAre(2, 3));
    ledger.take(Finished{.context = 1, .stream = 0, .lastSerial = 4});
    EXPECT_THAT(serialsIn(ledger), ElementsAre());
}

TEST(Ledger, MemoryCountsAsFreedOnlyForLaterLaunchesAndUntilItIsUsedAgain) {
    link::Ledger ledger;
    ledger.take(Allocated{lowest, 256});
    ledger.take(Launched{.serial = 1});
    ledger.take(Freed{.address = lowest, .callers = {5, 0}});
    EXPECT_FALSE(ledger.allocationAt(lowest + 255, 1).value().freedBy);
    EXPECT_EQ(ledger.allocationAt(lowest + 255, 2).value().freedBy, (Callers{5, 0}));
    EXPECT_FALSE(ledger.allocationAt(lowest + 256, 2));
    ledger.take(Allocated{lowest, 128});
    EXPECT_FALSE(ledger.allocationAt(lowest, 2).value().freedBy);
}

TEST(Ledger, UnmappingAndAContextsEndFreeAllThatTheyCover) {
    link::Ledger ledger;
    for (const std::uint64_t index : {0U, 1U, 2U, 3U})
        ledger.take(Allocated{lowest + 256 * index, 256, MemoryKind::Mapped, index == 2 ? 9U : 1U});
    ledger.take(Freed{lowest, 512});
    ledger.take(ContextEnded{9});
    EXPECT_EQ(ledger.nearestTo(lowest).value().address, lowest + 768);
}

TEST(Ledger, ForgetsItsOldestFrees) {
    link::Ledger ledger;
    for (std::uint64_t index = 0; index <= link::Ledger::mostFrees; ++index) {
        ledger.take(Allocated{lowest + 256 * index, 256});
        ledger.take(Freed{lowest + 256 * index});
    }
    EXPECT_FALSE(ledger.allocationAt(lowest, 1));
    EXPECT_TRUE(ledger.allocationAt(lowest + 256, 1));
}

TEST(FaultHistory, FreedMemoryIsNamedWithBothOfItsPlaces) {
    auto evidence = storeTo({lowest + 40});
    evidence.allocations = {{lowest, 4096, true, {{"make", "/a.cu", 8}}, {{"drop", "/a.cu", 9}}}};
    evidence.arguments = {{.position = 2, .address = lowest}};
    const auto finding = explain::judge(evidence).finding;
    EXPECT_EQ(finding.code, FindingCode::UseAfterFree);
    EXPECT_THAT(finding.message,
                HasSubstr("byte 40 of an allocation of 4096 bytes that was made at a.cu:8 and freed at "
                          "a.cu:9, before this launch. Argument 2 of the launch points into it."));
    EXPECT_EQ(finding.freedAt.at(0).line, 9);
}

TEST(FaultHistory, OverrunBelongsToTheArgumentThatItsAddressCameFromAndNotToTheNearest) {
    auto evidence = storeTo({lowest + 9000});
    evidence.allocations = {{lowest, 1000}, {lowest + 8000, 500}};
    evidence.arguments = {{.position = 1, .address = lowest + 8000}, {.position = 2, .address = lowest}};
    EXPECT_THAT(explain::judge(evidence).finding.message, HasSubstr("500 bytes past the end of an allocation of 500"));
    evidence.access->sources = {lowest};
    EXPECT_THAT(explain::judge(evidence).finding.message,
                HasSubstr("8000 bytes past the end of an allocation of 1000 bytes. Argument 2 of the launch"));
}

TEST(FaultHistory, OverrunWhoseAddressIsOverwrittenIsInferredFromItsOneArgument) {
    auto evidence = storeTo({});
    evidence.allocations = {{lowest, 1000}, {lowest + 8000, 500}};
    evidence.arguments = {{.position = 1, .address = lowest + 8000}, {.position = 2, .address = lowest}};
    EXPECT_EQ(explain::judge(evidence).finding.code, FindingCode::DeviceFault);
    evidence.access->sources = {lowest, lowest + 8000};
    EXPECT_EQ(explain::judge(evidence).finding.code, FindingCode::DeviceFault);
    evidence.access->sources = {lowest};
    const auto finding = explain::judge(evidence).finding;
    EXPECT_EQ(finding.code, FindingCode::OutOfBounds);
    EXPECT_THAT(finding.message, HasSubstr("Argument 2 of the launch points into an allocation of 1000 bytes"));
    EXPECT_THAT(finding.message, HasSubstr("inferred to be out of its bounds"));
}

TEST(FaultHistory, AddressIsFollowedToItsArgumentUnlessItWasLoaded) {
    const auto direct = accessAt(3, {"LDC.64 R2,c[0x0][0x218]", "LDC.64 R6,c[0x0][0x210]", "IMAD.WIDE R4,R0,0x4,R2",
                                     "STG.E desc[UR4][R4.64],R0", "EXIT"});
    EXPECT_THAT(direct.sources, ElementsAre(0x21c'0000'0218));
    const auto loaded =
        accessAt(2, {"LDC.64 R2,c[0x0][0x218]", "LDG.E.64 R4,desc[UR4][R2.64]", "STG.E desc[UR4][R4.64],R0", "EXIT"});
    EXPECT_THAT(loaded.sources, ElementsAre());
}

TEST(FaultHistory, LanesThatJoinedAfterTheAccessAreNotBlamed) {
    EXPECT_TRUE(accessAt(1, {"@P0 BRA 0x20", "STG.E desc[UR4][R4.64],R0", "WARPSYNC.ALL", "EXIT"}).mayHaveBystanders);
    EXPECT_FALSE(accessAt(1, {"@P0 BRA 0x10", "STG.E desc[UR4][R4.64],R0", "BRA 0x30", "EXIT"}).mayHaveBystanders);

    auto evidence = storeTo({0, 0, lowest + 9000, 0});
    evidence.allocations = {{lowest, 1000}};
    EXPECT_THAT(explain::judge(evidence).finding.message, Not(HasSubstr("The thread is inferred")));
    evidence.access->mayHaveBystanders = true;
    const auto verdict = explain::judge(evidence);
    EXPECT_EQ(verdict.culprit, (ThreadIdx{2, 0, 0}));
    EXPECT_EQ(verdict.fault.lanes.size(), 1U);
    EXPECT_THAT(verdict.finding.message, HasSubstr("The thread is inferred"));
}

TEST(FaultHistory, SharedMemoryIsBlamedOnTheLaunchOnlyInAKernelThatTakesItsSizeFromThere) {
    auto evidence = storeTo({});
    evidence.fault.exception = "Warp Out-of-range Address";
    evidence.access->space = explain::Access::Space::Shared;
    evidence.sharedMemory = {.staticBytes = 1024};
    EXPECT_EQ(explain::judge(evidence).finding.code, FindingCode::OutOfBounds);
    evidence.sharedMemory->namesDynamic = true;
    EXPECT_EQ(explain::judge(evidence).finding.code, FindingCode::SharedMemorySize);
}

} // namespace warpglass::test
