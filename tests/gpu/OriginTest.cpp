// Where a recorded value came from, and what it was before.
#include "base/Text.h"
#include "gpu/RecordedKernel.h"

namespace warpglass::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// Lists how each link of an origin got its value.
Words howsIn(const ValueOrigin& origin) {
    Words hows;
    for (const auto& link : origin.links)
        hows.push_back(link.how);
    return hows;
}

Words valuesIn(const History& history) {
    Words values;
    for (const auto& row : history.rows)
        values.push_back(concat(row.line, ": ", row.lanes.at(history.lane).text));
    return values;
}

} // namespace

TEST_P(RecordedKernel, NanIsTracedFromTheOutputToTheLineAndThreadThatMadeIt) {
    const auto file = freshFolder().toStdString() + "/softmax.wgrec";
    reportOf(recordCommand({"--break", "masked_softmax_nan.cu:18 if blockIdx.x == 1", "--out", file}, softmaxRun()));
    const auto report = reportOf({"replay", file, "--step", "99", "--origin", "x[0]", "--history", "row_max"}, 0, "",
                                 {"origin", "history"});
    EXPECT_EQ(report["stop"]["line"], 19);
    const auto& chain = report["origin"];
    EXPECT_EQ(chain.front()["line"], 18);
    EXPECT_EQ(chain.back()["line"], 13);
    EXPECT_EQ(chain.back()["thread"], json({5, 0, 0}));
    EXPECT_EQ(chain.back()["how"], "-inf - (-inf) made this NaN");
    EXPECT_EQ(report["history"].back()["value"], "4");
}

TEST_P(RecordedKernel, OriginCrossesThreadsAndSaysWhenNothingOrdersThem) {
    Driver driver;
    driver.breakAt(inRecorded("result", "threadIdx.x == 60"));
    record(driver, mirrorRun());
    Words chain;
    const auto origin = driver.snapshot({.origin = "other"}).origin.value();
    for (const auto& link : origin.links)
        chain.push_back(concat(link.line, " ", link.thread.x, " ", link.value, link.isUncertain ? "?" : ""));
    EXPECT_THAT(chain,
                ElementsAre(concat(recordedLine("mirrored"), " 60 2006"), concat(recordedLine("share"), " 3 2006"),
                            concat(recordedLine("inlined") + 1, " 3 2006"), concat(recordedLine("inlined"), " 3 2006"),
                            concat(recordedLine("load"), " 3 1003")));
    EXPECT_EQ(driver.value("sizeof(spare)"), "128");
    EXPECT_EQ(driver.value("out[0]"), "It is not recorded.") << "an atomic's result is not logged";

    // On a GPU, either warp may come first.
    Driver racing;
    racing.breakAt(inRecorded("result", "threadIdx.x == 60"));
    record(racing, mirrorRun("0"));
    const auto links = racing.snapshot({.origin = "other"}).origin.value().links;
    EXPECT_TRUE(links.size() > 1 ? links[1].isUncertain : contains(links.at(0).how, "nothing had written"));
}

TEST_P(RecordedKernel, OriginShowsWholeDoublesThroughLibraryCallsAndShuffles) {
    Driver driver;
    driver.breakAt(inRecorded("compounded", "threadIdx.x == 0"));
    record(driver, {recordedSource, "compound", 1, 32, {bufferOf<double>(32)}});
    Words chain;
    const auto origin = driver.snapshot({.origin = "other"}).origin.value();
    for (const auto& link : origin.links)
        chain.push_back(concat(link.line, " ", link.value.substr(0, 7), " ", link.how));
    const auto grown = recordedLine("grown");
    const auto swapped = recordedLine("swapped");
    using testing::StartsWith;
    EXPECT_THAT(chain,
                ElementsAre(StartsWith(concat(swapped, " 543.656 mul.f64")),
                            concat(swapped, " 271.828 shuffled from lane 1"),
                            StartsWith(concat(grown, " 271.828 mul.f64")), concat(grown, " 2.71828 worked out in exp"),
                            concat(grown - 1, " 1 read from %tid.x")));
}

TEST_P(RecordedKernel, OriginAndHistoryDescribeEachValueByWhatMadeIt) {
    Driver driver;
    driver.breakAt(inRecorded("tallied", "threadIdx.x == 3"));
    const auto in = bufferOf<int>(4, [](std::size_t index) { return static_cast<int>(index) + 1; });
    record(driver, {recordedSource, "tally", 1, 64, {in, bufferOf<int>(128)}});
    const auto originOf = [&](const char* expression) {
        Words chain;
        const auto origin = driver.snapshot({.origin = expression}).origin.value();
        for (const auto& link : origin.links)
            chain.push_back(concat(link.line, " ", link.value, " ", link.how));
        return chain;
    };
    const auto weighted = recordedLine("weighted");
    EXPECT_THAT(originOf("kept"),
                ElementsAre(concat(recordedLine("kept"), " 30 copied"), concat(weighted, " 30 add.s32 of 18 and 12"),
                            testing::StartsWith(concat(weighted, " 12 mul")),
                            testing::StartsWith(concat(weighted, " 4 loaded"))));
    EXPECT_EQ(originOf("turns").at(0), concat(weighted + 1, " 4 add.s32 of 3 and 1, after 3 more steps of this line"));
    EXPECT_THAT(originOf("flag").at(0), testing::StartsWith(concat(recordedLine("part"), " 1 ")));

    const auto historyOf = [&](const char* expression) {
        return valuesIn(driver.snapshot({.history = {{expression}}}).history.value());
    };
    EXPECT_EQ(historyOf("turns").back(), concat(weighted + 1, ": 4"));
    EXPECT_EQ(historyOf("turns").size(), 5U) << "the inner variable of that name is another";
    EXPECT_EQ(historyOf("flag").back(), concat(recordedLine("part"), ": 65792"));
}

TEST_P(RecordedKernel, OriginPrefersDataToArgumentsAndCanFollowAnyInput) {
    Driver driver;
    driver.breakAt(inRecorded("averaged", "threadIdx.x == 0"));
    const auto in = bufferOf<float>(2, [](std::size_t index) { return index == 0 ? 0.1F : 0.5F; });
    record(driver, {recordedSource, "average", 1, 32, {in, bufferOf<float>(32), "2"}});
    const auto mean = driver.snapshot({.origin = "mean"}).origin.value().links;
    EXPECT_EQ(mean.at(0).value, driver.value("mean"));
    EXPECT_EQ(mean.at(1).value, driver.value("sum"));
    EXPECT_THAT(mean.back().how, HasSubstr("an input of this block"));

    const auto divisor = mean.at(0).inputs.at(1);
    EXPECT_FALSE(divisor.isFollowed);
    EXPECT_EQ(driver.snapshot({.originOfInput = divisor}).origin.value().links.back().how, "argument 3 of the launch");
    EXPECT_THAT(driver.snapshot({.originOfInput = {{divisor.moment, {99, 0, 0}}}}).origin.value().problem,
                HasSubstr("not a value"));

    EXPECT_THAT(howsIn(driver.snapshot({.origin = "last"}).origin.value()),
                testing::IsSupersetOf({"returned by atMost", "argument 2 of atMost", "argument 3 of the launch"}));
}

TEST_P(RecordedKernel, OriginNamesTheElementThatTheCodeHasIndexed) {
    Driver driver;
    driver.breakAt(inRecorded("gathered", "threadIdx.x == 0"));
    const auto in = bufferOf<float>(32, [](std::size_t index) { return static_cast<float>(index); });
    record(driver, {recordedSource, "gather", 1, 8, {in, bufferOf<float>(8)}});
    ASSERT_EQ(driver.line(), recordedLine("gathered"));
    const auto howsOf = [&](const char* expression) {
        const auto origin = driver.snapshot({.origin = expression}).origin.value();
        return origin.problem + join(howsIn(origin), " | ");
    };
    EXPECT_THAT(howsOf("fromGrid"),
                HasSubstr("loaded from grid[1][2].y, in shared memory | loaded from in[6], an input"));
    EXPECT_THAT(howsOf("fromExtra"), HasSubstr("loaded from extra[1], in shared memory"));
    EXPECT_THAT(howsOf("fromConstant"), HasSubstr("loaded from gains[2],"));
    EXPECT_THAT(howsOf("fromMember"), HasSubstr("loaded from cloud.points[1].y,"));
    EXPECT_THAT(howsOf("fromCall"), HasSubstr("loaded from middle[-1],"));
    EXPECT_THAT(howsOf("fromLibrary"), HasSubstr("loaded from in[5],"));
    EXPECT_THAT(howsOf("fromFirst"), HasSubstr("loaded from in[8],")) << "second[0] has the same address";
    EXPECT_THAT(howsOf("twoAtOnce"), HasSubstr("loaded from 0x")) << "it is more than one element of in";
    EXPECT_EQ(driver.value("later[1]"), "This block has not written it yet.");
    EXPECT_EQ(driver.value("later"), "This block has not written it yet.");
    const auto locals = driver.snapshot({.locals = true}).locals;
    EXPECT_EQ(std::ranges::find(locals, "partly", &Variable::name)->value.text, "It is not recorded.")
        << "only the first elements, which a summary shows, are unwritten";
}

TEST_P(RecordedKernel, OriginNamesElementsOfTheKernelsArgumentsInOptimisedCode) {
    Driver driver;
    driver.breakAt(inRecorded("reversed", "threadIdx.x == 5"));
    const auto in = bufferOf<float>(32, [](std::size_t index) { return static_cast<float>(index); });
    record(driver, {recordedSource, "reverse", 1, 32, {in, bufferOf<float>(32)}, 1, "-lineinfo"});
    driver.step();
    const auto links = driver.snapshot({.origin = "out[5]"}).origin.value().links;
    EXPECT_THAT(links.at(links.size() - 1).how, testing::StartsWith("loaded from in[26], an input"));
}

TEST_P(RecordedKernel, HistoryListsValuesAndPassesAndLeadsToThem) {
    Driver driver;
    driver.breakAt(inRecorded("counted", "threadIdx.x == 2"));
    record(driver, {recordedSource, "count", 1, 32, {bufferOf<int>(32), "4"}});
    const auto round = recordedLine("round");
    EXPECT_THAT(
        valuesIn(driver.snapshot({.history = {{"sum"}}}).history.value()),
        ElementsAre(concat(round - 2, ": 20"), concat(round, ": 21"), concat(round, ": 23"), concat(round, ": 26")));
    const auto passes = driver.snapshot({.history = {{"sum", "recorded.cu", round}}}).history.value();
    ASSERT_EQ(passes.rows.size(), 4U);
    EXPECT_EQ(passes.rows[3].lanes[9].text, "93");
    driver.session().goTo(passes.rows[2].moment, {9, 0, 0});
    driver.settle();
    EXPECT_EQ(driver.value("round * 1000 + sum"), "2091");

    // A breakpoint that is added afterwards applies at once, in both directions.
    driver.breakAt(inRecorded("round", "sum == 50"));
    driver.session().continueBack();
    driver.settle();
    EXPECT_EQ(driver.value("threadIdx.x * 10 + round"), "51");
    const auto counts = driver.snapshot({.lineCounts = true}).lineCounts;
    const auto ofRound = std::ranges::find(counts, round, &LineCount::line);
    EXPECT_EQ(std::pair(ofRound->passes, ofRound->lanes), std::pair(4UL, 128UL));
}

} // namespace warpglass::test
