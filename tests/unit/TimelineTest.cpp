#include "models/Timeline.h"
#include "client/export/TraceExport.h"
#include "support/Environment.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace warpglass::test {
namespace {

using Kind = Activity::Kind;
using ui::Timeline;

Activity kernel(const std::string& name, std::uint64_t start, std::uint64_t order, unsigned stream = 7) {
    return {Kind::Kernel, name, start, start == 0 ? 0 : start + 500, order, 0, stream, {2, 1, 1}, {64, 1, 1}};
}

} // namespace

TEST(Timeline, CountsLaunchesInTheOrderOfTheirCalls) {
    Timeline timeline(Timeline::Axis::Nanoseconds);
    timeline.add({kernel("a", 5000, 3), kernel("b", 6000, 2)});
    timeline.add({kernel("a", 9000, 1, 8), kernel("a", 1000, 4), kernel("a", 0, 5)});
    ASSERT_EQ(timeline.rowCount(), 2U);
    EXPECT_EQ(timeline.row(1).title, "Stream 8");
    EXPECT_EQ(timeline.row(0).spans.front().index, 3U);
    EXPECT_EQ(timeline.last() - timeline.first(), 8500);
    EXPECT_EQ(timeline.describe(0), "a <<<(2,1,1), (64,1,1)>>> · its launch 2 · 500 ns");
    EXPECT_THAT(timeline.describe(4), testing::EndsWith("its launch 4 · it never ended"));
}

TEST(Timeline, DrawsAboutOneSpanForEachPixelAndLeavesNoGap) {
    Timeline timeline(Timeline::Axis::Nanoseconds);
    std::vector<Activity> many;
    for (std::uint64_t index = 0; index < 100'000; ++index)
        many.push_back(kernel("tick", 1 + index * 1000, index));
    timeline.add(many);
    const double grain = timeline.last() / 1000;
    const auto shown = Timeline::visible(timeline.row(0).spans, 0, timeline.last(), grain);
    EXPECT_LE(shown.size(), 1010U);
    for (std::size_t index = 1; index < shown.size(); ++index)
        ASSERT_LE(shown[index].start - shown[index - 1].start, grain + 1000);
    EXPECT_EQ(Timeline::visible(timeline.row(0).spans, 2400, 5100, 1).size(), 4U);
}

TEST(Timeline, ChromeTraceKeepsNamesAsTextAndLeavesOutWhatHasNoTime) {
    const auto path = freshFolder() + "/trace.json";
    const std::string name = "a<\"\\\n>";
    ASSERT_TRUE(client::exportChromeTrace(
        {kernel(name, 4000, 1), kernel("cut", 0, 2), {Kind::FailedCall, "cudaMalloc: out of memory", 1500, 1500}},
        path));
    const auto events = nlohmann::json::parse(readFile(path).toStdString())["traceEvents"];
    ASSERT_EQ(events.size(), 6U);
    EXPECT_EQ(events[1]["args"]["name"], "Stream 7");
    EXPECT_EQ(events[2]["name"], name);
    EXPECT_EQ(events[2]["ts"], 2.5);
    EXPECT_EQ(events[2]["dur"], 0.5);
    EXPECT_EQ(events[5]["ph"], "i");
    EXPECT_FALSE(client::exportChromeTrace({}, path + "/below"));
}

} // namespace warpglass::test
