#include "base/Text.h"
#include "gpu/Scenario.h"
#include "support/Driver.h"

namespace warpglass::test {
namespace {

using testing::HasSubstr;

BreakpointId watchWrites(Driver& driver, const std::string& expression) {
    return driver.session().breakpoints().add({.kind = BreakpointKind::Write, .expression = expression});
}

std::string changeAt(Driver& driver) {
    const auto change = driver.stop().change.value();
    return change.expression + ": " + change.before + " to " + change.after;
}

} // namespace

TEST_F(LiveGpu, WatchpointNamesTheThreadAndTheStore) {
    Driver driver;
    const auto id = watchWrites(driver, "out[0]");
    driver.launch(program("early_return"));
    EXPECT_EQ(driver.stop().reason, StopReason::Watchpoint);
    EXPECT_EQ(describe(driver.gpu().id()), "block (1,0,0), thread (0,0,0)");
    EXPECT_EQ(driver.line(), lineOf("early_return", "store"));
    EXPECT_EQ(changeAt(driver), "out[0]: 0 to 117901063");
    EXPECT_TRUE(driver.status(id).onGpu);
    driver.proceed();
    EXPECT_EQ(driver.ending().value().exitCode, 0);
    EXPECT_TRUE(driver.session().findings().empty());
}

TEST_P(Scenario, WatchpointTellsTheMemberThatAStoreOrAnAtomicChanged) {
    Driver driver;
    watchWrites(driver, "tallies[5]");
    watchWrites(driver, "tallies,2");
    driver.launch(program("plug_in_host"), {builtSample("plug_in")});
    std::multiset<std::string> changes;
    for (; !driver.ending() && changes.size() < 20; driver.proceed()) {
        changes.insert(changeAt(driver));
        EXPECT_EQ(driver.line(), lineOf("plug_in", contains(changeAt(driver), "hits") ? "count" : "weight"));
    }
    EXPECT_THAT(changes,
                testing::ElementsAre("tallies[0].hits: 0 to 1", "tallies[0].hits: 1 to 2", "tallies[0].hits: 2 to 3",
                                     "tallies[1].hits: 0 to 1", "tallies[1].hits: 1 to 2", "tallies[1].hits: 2 to 3",
                                     "tallies[1].hits: 3 to 4", "tallies[5].weight[2]: 0 to 2.5"));
}

TEST_F(LiveGpu, FirstWatchpointOffersARestartAndLaterOnesActAtOnce) {
    Driver driver;
    driver.breakAt("big_grid.cu:18 if blockIdx.x == 1 && threadIdx.x == 3");
    driver.launch(program("big_grid"), {"2"});
    const auto first = watchWrites(driver, "y[i]");
    EXPECT_EQ(driver.status(first).state, BindState::Waiting);
    EXPECT_EQ(driver.session().findings().at(0).offers.at(0).kind, Offer::Kind::Restart);

    driver.launch(program("big_grid"), {"2"});
    EXPECT_EQ(driver.status(first).state, BindState::Bound);
    EXPECT_THAT(driver.status(watchWrites(driver, "tile[3]")).reason, HasSubstr("shared memory of block (1,0,0)"));
    EXPECT_THAT(driver.status(watchWrites(driver, "p")).reason, HasSubstr("local memory"));
    EXPECT_THAT(driver.status(watchWrites(driver, "i")).reason, HasSubstr("not in memory"));
    EXPECT_TRUE(driver.session().findings().empty());
    driver.step();
    EXPECT_THAT(changeAt(driver), testing::MatchesRegex("tile\\[3\\]: .* to 259"));
    driver.proceed();
    EXPECT_EQ(changeAt(driver), "y[i]: 1 to 390.5");
    EXPECT_EQ(driver.value("i"), "259");
    driver.proceed();
    EXPECT_EQ(driver.ending().value().exitCode, 0);
}

// In host code, only the process's own memory map tells that an address is the GPU's.
TEST_F(LiveGpu, WatchpointByAddressNeedsOnlyLineInformation) {
    Driver driver;
    driver.breakAt(concat("big_grid.cu:", markedLine("samples/big_grid.cu", "launch")));
    watchWrites(driver, "nothing");
    driver.launch(builtSample("big_grid_lines"), {"4000"});
    watchWrites(driver, "*(float*)(" + driver.value("y") + " + 4 * 1000001)");
    driver.proceed();
    EXPECT_EQ(describe(driver.gpu().id()), "block (3906,0,0), thread (65,0,0)");
    EXPECT_EQ(driver.line(), markedLine("samples/big_grid.cu", "store"));
    EXPECT_EQ(driver.stop().change.value().after, "3.5");
    driver.proceed();
    EXPECT_THAT(driver.session().findings().at(0).message, HasSubstr("The watchpoint on nothing was never in force"));
}

TEST_F(LiveGpu, WatchpointThatIsChangedAndChangedBackFindsItsAddressAgain) {
    Driver driver;
    driver.breakAt("big_grid.cu:18 if blockIdx.x == 1 && threadIdx.x == 3");
    const auto id = watchWrites(driver, "y[i]");
    driver.launch(builtSample("big_grid"), {"2"});
    for (const auto* expression : {"y[i + 1]", "y[i]"}) {
        driver.edit(id, [&](Breakpoint& each) { each.expression = expression; });
        EXPECT_EQ(driver.status(id).state, BindState::Bound) << expression;
        driver.focus({.thread = ThreadIdx{7}});
    }
    driver.proceed();
    EXPECT_EQ(driver.stop().reason, StopReason::Watchpoint);
    EXPECT_EQ(driver.value("i"), "263");
}

} // namespace warpglass::test
