#include "base/Text.h"
#include "client/Strings.h"
#include "support/Faults.h"

namespace warpglass::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

json dumpReport(const QString& name) {
    return reportOf({"core", sampleDump(name)});
}

} // namespace

TEST(FaultDump, CutPointerIsNamedWithItsLaneAndItsNeighbours) {
    const auto report = dumpReport("cut_pointer");
    EXPECT_EQ(report["stop"]["reason"], "fault");
    EXPECT_EQ(report["stop"]["thread"], json({37, 0, 0}));
    ASSERT_THAT(codesIn(report), ElementsAre("truncated-pointer"));
    const auto& finding = report["findings"][0];
    EXPECT_EQ(finding["line"], 13);
    EXPECT_THAT(finding["message"], HasSubstr("404 bytes after table"));
    EXPECT_EQ(finding["evidence"]["instruction"], "LD.E R10,desc[UR4][R4.64]");
    ASSERT_EQ(finding["evidence"]["lanes"].size(), 32U);
    for (const auto& lane : finding["evidence"]["lanes"])
        EXPECT_EQ(lane["bad"], lane["thread"][0] == 37);
}

TEST(FaultDump, EachKindIsNamedWithItsThread) {
    for (const char* kind : {"global", "shared", "stack", "assert"})
        expectReport(dumpReport(QString("bad_access_") + kind), knownFault(kind));
}

TEST(FaultDump, GoodLanesAreMeasuredFromTheArgumentThatTheyIndex) {
    EXPECT_EQ(dumpReport("bad_access_global")["findings"][0]["evidence"]["lanes"][0]["remark"],
              "128 bytes after table");
}

TEST(FaultDump, NoLaneIsBlamedWhenTheLoadHasOverwrittenItsAddress) {
    const auto report = dumpReport("cut_pointer_optimised");
    ASSERT_THAT(codesIn(report), ElementsAre("device-fault"));
    EXPECT_EQ(report["findings"][0]["line"], 13);
    EXPECT_THAT(report["findings"][0]["message"], HasSubstr("does not single out a lane"));
}

TEST(HangDump, NamesTheAwaitedThreadAsInferredAndGroupsTheRest) {
    const auto report = reportOf({"core", sampleDump("stuck_block"), "--threads"}, 0, "", {"threads"});
    ASSERT_THAT(codesIn(report), ElementsAre("barrier-wait"));
    EXPECT_THAT(report["findings"][0]["message"], testing::AllOf(HasSubstr("thread (5,0,0)"), HasSubstr("inferred")));
    Words groups;
    for (const auto& group : report["threads"])
        groups.push_back(concat(group["threads"].dump(), " at ", group["line"].dump(), " ", group["atBarrier"].dump()));
    EXPECT_THAT(groups, ElementsAre("127 at 11 true", "1 at 9 false"));
}

TEST(HangDump, CorrectProgramsGetNoFindingAndEveryThreadIsInAGroup) {
    for (const char* name : {"big_grid_2", "big_grid_diverged", "heat_plate", "launch_tree", "nested_launch"})
        EXPECT_EQ(codesIn(dumpReport(name)), Words()) << name;
    const auto full = reportOf({"core", sampleDump("big_grid_full_gpu"), "--threads"}, 0, "", {"threads"});
    EXPECT_EQ(codesIn(full), Words());
    int threads = 0;
    for (const auto& group : full["threads"])
        threads += group["threads"].get<int>();
    EXPECT_EQ(threads, 270'336);
}

TEST(ChangedSource, DiffersBySizeOrByAHashSeenEarlierButNotByItsLineEnds) {
    const auto folder = freshFolder();
    const auto codesWith = [&](const QByteArray& text) {
        writeFile(folder + "/big_grid.cu", text);
        return codesIn(reportOf({"core", sampleDump("big_grid_2"), "--source-dir", folder.toStdString()}));
    };
    const auto built = readFile("samples/big_grid.cu");
    EXPECT_EQ(codesWith(built + "\n"), Words{"source-changed"});
    EXPECT_EQ(codesWith(built), Words());
    EXPECT_EQ(codesWith(QByteArray(built).replace("blend", "blond")), Words{"source-changed"});
    EXPECT_EQ(codesWith(QByteArray(built).replace("\n", "\r\n")), Words());
}

} // namespace warpglass::test
