#include "base/Text.h"
#include "client/Strings.h"
#include "engine/ProgramFiles.h"
#include "engine/QuietListener.h"
#include "engines/cudagdb/Debugger.h"
#include "engines/cudagdb/DumpFile.h"
#include "engines/cudagdb/Toolkit.h"
#include "platform/TemporaryFolder.h"
#include "support/Driver.h"
#include "support/TemporaryFolders.h"

#include <QProcess>
#include <gmock/gmock.h>

namespace warpglass::test {
namespace {

using client::SessionState;
using testing::HasSubstr;

} // namespace

TEST(Dump, HasTheSameVariablesAsALiveStop) {
    Driver driver;
    driver.openDump(sampleDump("big_grid_2"));
    EXPECT_EQ(driver.stop().reason, StopReason::Paused);
    driver.focus({.block = BlockIdx{1, 0, 0}, .thread = ThreadIdx{77, 0, 0}});
    const auto snapshot = driver.snapshot({.stack = true, .locals = true});
    std::map<std::string, Variable> locals;
    for (const auto& local : snapshot.locals)
        locals[local.name] = local;
    EXPECT_EQ(locals["i"].value.text, "333");
    EXPECT_EQ(locals["r"].value.state, ValueState::OptimizedOut);
    EXPECT_EQ(locals["p"].value.text, "{lo = 165.5, hi = 167.5}");
    EXPECT_EQ(locals["tile"].children, 256U);
    EXPECT_EQ(locals["tile"].space, "shared");
    EXPECT_EQ(locals["x"].type, "const float *");
    EXPECT_TRUE(snapshot.hostThreads.empty());
    EXPECT_EQ(driver.children({"tile", 200, 56}).at(55).value.text, "511");
}

TEST(Dump, MembersFollowTheFocusAndHaveNoAccessNode) {
    Driver driver;
    driver.openDump(sampleDump("big_grid_2"));
    EXPECT_EQ(driver.children({"p"}).at(0).value.text, "-1");
    driver.focus({.thread = ThreadIdx{10, 0, 0}});
    const auto members = driver.children({"p"});
    ASSERT_EQ(members.size(), 2U);
    EXPECT_EQ(members[0].expression, "p.lo");
    EXPECT_EQ(members[0].value.text, "4");
}

TEST(Dump, PointerViewedAsAHugeArrayReadsOnlyItsPages) {
    Driver driver;
    driver.openDump(sampleDump("big_grid_2"));
    const auto view = driver.watch("x + 1,16000000");
    EXPECT_EQ(view.type, "const float [16000000]");
    EXPECT_EQ(view.value.text, "{1, 2, 3, 4, 5, 6, 7, 8, …}");
    EXPECT_EQ(driver.children({view.expression, 400, 100}).at(7).value.text, "408");
    EXPECT_FALSE(driver.children({view.expression, 15000000, 100}).at(7).value.wasRead());
}

TEST(Dump, CastNeedNotNameItsMemory) {
    Driver driver;
    driver.openDump(sampleDump("big_grid_2"));
    EXPECT_EQ(driver.value("((int*)x)[1]"), "1065353216");
    EXPECT_EQ(driver.value("((int*)tile)[1]"), "1065353216");
    EXPECT_EQ(driver.value("((@global int*)(unsigned long long)x)[1]"), "1065353216");
    EXPECT_EQ(driver.value("((@shared int*)&tile[0])[1]"), "1065353216");
}

TEST(Dump, CannotBeRunOrChanged) {
    Driver driver;
    driver.openDump(sampleDump("big_grid_2"));
    driver.assign("v", "1");
    EXPECT_THAT(driver.takeRefusal(), HasSubstr("dump"));
    EXPECT_EQ(driver.value("v"), "0");
}

TEST(Dump, FocusThatCannotBeHadIsExplainedAndStays) {
    Driver driver;
    driver.openDump(sampleDump("stuck_block"));
    // cuda-gdb's own choice is thread 0, which is inactive.
    EXPECT_EQ(driver.gpu().thread, (ThreadIdx{5, 0, 0}));
    driver.focus({.block = BlockIdx{9, 0, 0}});
    EXPECT_THAT(driver.takeRefusal(), HasSubstr("outside the grid"));
    driver.focus({.block = BlockIdx{0, 0, 0}});
    EXPECT_THAT(driver.takeRefusal(), HasSubstr("Only block (2,0,0)"));
    driver.focus({.thread = ThreadIdx{0, 1, 0}});
    EXPECT_THAT(driver.takeRefusal(), HasSubstr("outside a block"));
    EXPECT_EQ(driver.value("i"), "261");
}

TEST(Dump, SleepingParentHasNoThreadToFocus) {
    Driver driver;
    driver.openDump(sampleDump("nested_launch"));
    const auto kernels = driver.snapshot({.kernels = true}).kernels;
    ASSERT_EQ(kernels.size(), 2U);
    EXPECT_EQ(kernels[1].name, "parent");
    driver.focus({.kernel = kernels[1].id});
    EXPECT_THAT(driver.takeRefusal(), HasSubstr("Sleeping"));
    EXPECT_EQ(driver.gpu().kernel.name, "child");
}

TEST(Dump, NextAndPreviousWarpKeepTheLaneAndWrap) {
    Driver driver;
    driver.openDump(sampleDump("big_grid_2"));
    driver.focus({.thread = ThreadIdx{3, 0, 0}});
    driver.session().focusWarp(Direction::Previous);
    driver.settle();
    EXPECT_EQ(driver.value("i"), "483");
    driver.session().focusWarp(Direction::Next);
    driver.session().focusWarp(Direction::Next);
    driver.settle();
    EXPECT_EQ(driver.value("i"), "35");
}

TEST(Dump, BlockOfTwoDimensionsHasExitedLanesInTheirPlaces) {
    Driver driver;
    driver.openDump(sampleDump("heat_plate"));
    const auto rows = driver.lanes({{"cell"}, LaneScope::Block});
    ASSERT_EQ(rows.size(), 128U);
    for (const auto& row : rows) {
        const unsigned y = 16 + row.thread.y;
        EXPECT_EQ(row.state == LaneState::Exited, row.thread.x == 0);
        EXPECT_EQ(row.values[0].text, row.thread.x == 0 ? "The thread has exited." : concat(y * 32 + row.thread.x));
    }
    driver.focus({.thread = ThreadIdx{0, 2, 0}});
    EXPECT_THAT(driver.takeRefusal(), HasSubstr("has exited"));
}

TEST(Dump, FullGpuOpensAndSaysWhatItLacks) {
    Driver driver;
    driver.openDump(sampleDump("big_grid_full_gpu"));
    driver.focus({.block = BlockIdx{900, 0, 0}, .thread = ThreadIdx{4, 0, 0}});
    EXPECT_EQ(driver.value("i"), "230404");
    EXPECT_FALSE(driver.watch("p").value.wasRead());
    EXPECT_FALSE(driver.children({"p"}).at(0).value.wasRead());
    EXPECT_FALSE(driver.watch("x[0]").value.wasRead());
    driver.session().focusWarp(Direction::Previous);
    driver.settle();
    EXPECT_EQ(driver.gpu().block, (BlockIdx{899, 0, 0}));
}

TEST(Dump, BatchLargerThanThePipesDoesNotBlock) {
    Driver driver;
    driver.openDump(sampleDump("big_grid_2"));
    const auto rows = driver.lanes({std::vector<std::string>(40, "i + 1"), LaneScope::Block});
    ASSERT_EQ(rows.size(), 256U);
    EXPECT_EQ(rows[255].values.at(39).text, "256");
}

TEST(Dump, ReadFromAnEarlierFocusIsNeverDelivered) {
    Driver driver;
    driver.openDump(sampleDump("big_grid_2"));
    int delivered = 0;
    auto& session = driver.session();
    session.snapshot({.locals = true}, &session, [&](const Snapshot&) { ++delivered; });
    session.readLanes({{"i"}, LaneScope::Block}, &session,
                      {[&](const auto&) { ++delivered; }, [&](bool) { ++delivered; }});
    driver.focus({.block = BlockIdx{1, 0, 0}});
    EXPECT_EQ(delivered, 0);
    EXPECT_EQ(driver.value("i"), "256");
}

TEST(Dump, FailedFocusSwitchNeverYieldsAnotherLanesValue) {
    platform::EventLoop loop;
    engine::QuietListener unwatched;
    const auto scratch = std::move(*platform::TemporaryFolder::create());
    const auto dump = *cudagdb::prepareDump(sampleDump("heat_plate"), scratch->path(), unwatched);
    const auto gdb = std::move(*cudagdb::Debugger::start(
        loop, unwatched, {cudagdb::findCudaGdbs(cudaGdbUnderTest())->front(), scratch->path()}));
    auto warp = *gdb->reader().gpu().warpOf(*gdb->dumps().open(dump)->selection.gpu);
    // Lane 16 has exited. Passed off as active, it is switched to.
    warp.active = ~0U;
    const auto rows = *gdb->reader().lanes().read({{warp, ~0U}}, {"x"}, {});
    EXPECT_EQ(rows[15].values[0].text, "15");
    EXPECT_FALSE(rows[16].values[0].wasRead());
    EXPECT_EQ(rows[17].values[0].text, "1");
}

TEST(Dump, OpensPlainOrCompressedUnderAnyName) {
    const auto plain = writeFile(freshFolder() + "/a \"b\" $(c) é.nvcudmp", unpackedDump("big_grid_2"));
    const QStringList paths{plain, writeFile(plain + ".1", outputOf("gzip", {"-1c", plain})),
                            writeFile(plain + ".2", outputOf("zstd", {"-c", plain}))};
    Driver driver;
    for (const auto& path : paths) {
        driver.openDump(path.toStdString());
        EXPECT_EQ(driver.value("x[511]"), "511") << path.toStdString();
    }
}

TEST(Dump, BadFilesAreRefusedByCauseAndLeaveNothingBehind) {
    const auto folder = freshFolder();
    const auto packed = readFile(qt(sampleDump("big_grid_2")));
    const auto plain = unpackedDump("big_grid_2");
    const std::vector<std::pair<QString, std::string>> cases{
        {folder + "/missing", "does not exist"},
        {folder, "is a folder"},
        {writeFile(folder + "/empty", ""), "is empty"},
        {writeFile(folder + "/text", "hello"), "is not a GPU core dump"},
        {qt(testProgram("host_tour")), "is a program"},
        {writeFile(folder + "/half", plain.left(plain.size() / 2)), "is cut short"},
        {writeFile(folder + "/nearly", plain.chopped(10)), "is cut short"},
        {writeFile(folder + "/half.xz", packed.left(packed.size() / 2)), "is cut short"},
        {writeFile(folder + "/flipped.xz", QByteArray(packed).replace(9000, 4, "oops")), "is damaged"},
    };
    Driver driver;
    for (const auto& [path, cause] : cases) {
        driver.openDump(path.toStdString());
        EXPECT_THAT(driver.takeRefusal(), HasSubstr(path.toStdString() + ' ' + cause));
        EXPECT_EQ(driver.session().state(), SessionState::Idle);
    }
    EXPECT_TRUE(temporaryFolders().isEmpty());
}

TEST(Dump, OpeningCanBeCalledOff) {
    Driver driver;
    driver.session().launch({.dump = sampleDump("big_grid_full_gpu"), .cudaGdb = cudaGdbUnderTest()});
    waitUntil("progress", [&] { return driver.session().progress().text == "Reading the dump"; });
    driver.session().cancelWork();
    driver.settle();
    EXPECT_EQ(driver.session().state(), SessionState::Idle);
    EXPECT_EQ(driver.takeRefusal(), "");
    EXPECT_TRUE(descendantsOf(driver.session().connection().processId()).empty());
}

} // namespace warpglass::test
