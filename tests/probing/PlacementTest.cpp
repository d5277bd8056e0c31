#include "model/Expression.h"
#include "probing/ProbeRun.h"

#include <gmock/gmock.h>

#include <numeric>

namespace warpglass::test {
namespace {

using probes::Capture;
using probes::Probe;
using probes::ProbeId;
using testing::ElementsAre;
using testing::HasSubstr;

const std::string bigGrid = "samples/big_grid.cu";
const std::string header = "tests/programs/probe_places.cuh";

/// With x[i] = i and y[i] = 1. Gives y.
std::vector<float> launchSaxpy(simulator::Simulator& gpu, std::uint32_t blocks,
                               std::optional<std::uint64_t> count = {}) {
    std::vector<float> x(blocks * std::size_t{256});
    std::iota(x.begin(), x.end(), 0.0F);
    const auto y = gpu.allocate(std::vector(x.size(), 1.0F));
    gpu.launch("saxpy", {blocks, 1, 1}, {256, 1, 1},
               {count.value_or(x.size()), std::bit_cast<std::uint32_t>(2.0F), gpu.allocate(x), y});
    return gpu.read<float>(y, x.size());
}

void launchSix(ProbeRun& run, std::string_view kernel, std::uint64_t rounds = 2) {
    run.gpu.launch(kernel, {1, 1, 1}, {6, 1, 1}, {run.gpu.allocate(std::vector<int>(6)), rounds});
}

} // namespace

TEST(Probes, StopEachMatchingWarpOnceAndLeaveTheResultsAlone) {
    const auto ptx = debugPtx(bigGrid);
    ProbeRun run(ptx, {{firstProbe, marked(bigGrid, "body"), "threadIdx.x==77 && blockIdx.x<3"}});
    const auto y = launchSaxpy(run.gpu, 5);
    ASSERT_EQ(run.stops.size(), 3U);
    for (std::uint32_t block = 0; block < 3; ++block) {
        const auto& [trap, hit] = run.stops[block];
        EXPECT_EQ(hit.block, BlockIdx{block});
        EXPECT_EQ(hit.thread, ThreadIdx{77});
        EXPECT_EQ(hit.lanes, 1U << 13U);
        EXPECT_EQ(hit.grid, 1U);
        EXPECT_EQ(trap.activeLanes, 0xffffffff);
        EXPECT_EQ(trap.line, marked(bigGrid, "body").line);
    }
    for (std::size_t i = 0; i < y.size(); ++i)
        ASSERT_EQ(y[i], 1.5F * static_cast<float>(i) + (i % 2 == 0 ? 0 : 2)) << i;
}

TEST(Probes, TakeNewCoordinatesAndLiteralsAtAStop) {
    Probe probe{firstProbe, marked(bigGrid, "body"), "i % 256 == 5"};
    ProbeRun run(debugPtx(bigGrid), {probe});
    run.atStop = [&] {
        probe.condition = "i % 100 == 40";
        run.set(probe, {.mode = run.stops.size() < 3 ? Mode::On : Mode::Off,
                        .threads = splitCondition("blockIdx.x >= 2 && threadIdx.x > 30").filter});
    };
    launchSaxpy(run.gpu, 5);
    std::vector<std::uint32_t> stopped;
    for (const auto& stop : run.stops)
        stopped.push_back(stop.hit.block.x * 256 + stop.hit.thread.x);
    EXPECT_THAT(stopped, ElementsAre(5, 640, 740));
}

TEST(Probes, ReadAVariableFromTheRegisterOfThePathTaken) {
    ProbeRun run(debugPtx(bigGrid), {{firstProbe, marked(bigGrid, "odd"), "r == 4 || r == 5"},
                                     {ProbeId{2}, marked(bigGrid, "store"), "r == 6 || r == 6.5f"}});
    launchSaxpy(run.gpu, 1);
    EXPECT_THAT(run.lanes(), ElementsAre(1U << 3U));
    EXPECT_EQ(run.stops.at(0).trap.activeLanes, 0xaaaaaaaa);
    EXPECT_THAT(run.lanes(ProbeId{2}), ElementsAre(1U << 3U | 1U << 4U));
}

TEST(Probes, FollowVariablesThroughLoopsAndBlocks) {
    const auto totalAt = [](std::uint32_t id, const char* mark) {
        return Probe{ProbeId{id}, marked(placesSource, mark), "", Capture{{"total"}, 6}};
    };
    ProbeRun run(debugPtx(placesSource), {totalAt(1, "else"),
                                          totalAt(2, "after"),
                                          totalAt(3, "outer"),
                                          totalAt(4, "inner"),
                                          {ProbeId{5}, marked(placesSource, "round"), "round >= 2"},
                                          {ProbeId{6}, marked(placesSource, "for")}});
    launchSix(run, "loops");
    EXPECT_THAT(run.column<int>(0, 6, ProbeId{1}), ElementsAre(0, 5, 8, 3, 14, 17));
    EXPECT_THAT(run.column<int>(0, 6, ProbeId{2}), ElementsAre(0, 4, 30, 9, 13, 57));
    EXPECT_THAT(run.column<int>(0, 6, ProbeId{3}), ElementsAre(0, 0, 30, 0, 13, 0));
    EXPECT_THAT(run.column<int>(0, 6, ProbeId{4}), ElementsAre(1, 0, 61, 0, 27, 0));
    EXPECT_THAT(run.lanes(ProbeId{5}), ElementsAre(0b110110, 0b100100));
    EXPECT_THAT(run.lanes(ProbeId{6}), ElementsAre(0b111111));
}

TEST(Probes, RefuseAVariableThatSomePathHasNotSet) {
    EXPECT_THAT(refusalOf(debugPtx(placesSource), {firstProbe, marked(placesSource, "after"), "late > 0"}),
                HasSubstr("not sure where “late” is kept"));
}

TEST(Probes, GoIntoEveryInstanceAndEveryInlinedCall) {
    ProbeRun run(debugPtx(placesSource),
                 {{firstProbe, marked(header, "template"), "value == 1"},
                  {ProbeId{2}, marked(header, "inlined"), "excess == -5"},
                  {ProbeId{3}, marked(placesSource, "method"), "step + from == 7 && this->step"},
                  {ProbeId{4}, {.function = "twice"}, "value > 4"},
                  {ProbeId{5}, {.function = "calls"}, "@threadIdx(2,0,0)"}});
    launchSix(run, "calls");
    EXPECT_THAT(run.lanes(), ElementsAre(1U << 1U, 1U << 4U));
    EXPECT_THAT(run.lanes(ProbeId{2}), ElementsAre(1U << 0U, 1U << 5U));
    EXPECT_THAT(run.lanes(ProbeId{3}), ElementsAre(1U << 3U));
    EXPECT_THAT(run.lanes(ProbeId{4}), ElementsAre(1U << 5U));
    EXPECT_THAT(run.lanes(ProbeId{5}), ElementsAre(1U << 2U));
}

TEST(Probes, MoveToTheNextLineOnlyWithinAFunction) {
    const auto module = required(probes::instrument(debugPtx(placesSource),
                                                    {{firstProbe, marked(placesSource, "blank")},
                                                     {ProbeId{2}, marked(placesSource, "between")},
                                                     {ProbeId{3}, {"other.cu", 8}}},
                                                    probes::Stores::Unchanged));
    ASSERT_EQ(module.report.placements.size(), 1U);
    EXPECT_EQ(module.report.placements.at(firstProbe)->line, marked(placesSource, "after").line);
}

TEST(Probes, TestCoordinatesInOptimisedCodeAndRefuseItsVariables) {
    const auto ptx = compiled("samples/early_return.cu", {"-O3", "-lineinfo", "-arch=sm_90", "-ptx"});
    const auto store = marked("samples/early_return.cu", "store");
    ProbeRun run(ptx, {{firstProbe, store, "threadIdx.x % 32 < 2 && blockIdx.x == 0"}});
    run.gpu.launch("copy", {2, 1, 1}, {64, 1, 1},
                   {run.gpu.allocate(std::vector<int>(128)), run.gpu.allocate(std::vector<int>(128))});
    EXPECT_THAT(run.lanes(), ElementsAre(0b10, 0b11));
    EXPECT_THAT(refusalOf(ptx, {firstProbe, store, "slot == 0"}), HasSubstr("without -G"));
}

TEST(Captures, HoldEveryThreadOfARangeOfBlocksAndTellWhichCame) {
    const Probe probe{firstProbe, marked(bigGrid, "body"), "", Capture{{"v", "i + 1L"}, 512}};
    ProbeRun run(debugPtx(bigGrid), {probe});
    run.set(probe, {.mode = Mode::On, .blocks = {1, 2}});
    launchSaxpy(run.gpu, 4, 700);
    const auto v = run.column<float>(0, 512);
    const auto next = run.column<std::int64_t>(1, 512);
    const auto passes = run.gpu.read<std::uint8_t>(run.gpu.addressOf(probes::passesSymbol(firstProbe)), 512);
    for (std::size_t slot = 0; slot < 512; ++slot) {
        const auto i = slot + 256;
        ASSERT_EQ(passes[slot], i < 700 ? 1 : 0) << i;
        ASSERT_EQ(v[slot], i < 700 ? static_cast<float>(i) / 2 : 0) << i;
        ASSERT_EQ(next[slot], static_cast<std::int64_t>(i < 700 ? i + 1 : 0)) << i;
    }
    EXPECT_TRUE(run.stops.empty());
    launchSaxpy(run.gpu, 4);
    EXPECT_EQ(run.column<float>(0, 512).back(), 0) << "a later launch must not get in";
}

TEST(Captures, TakeTheLaunchThatIsNamedAndStopOnceIfItHasNoRoom) {
    const Probe probe{firstProbe, marked(bigGrid, "body"), "", Capture{{"i"}, 512}};
    ProbeRun run(debugPtx(bigGrid), {probe});
    run.set(probe, {.mode = Mode::On, .grid = 2});
    launchSaxpy(run.gpu, 1);
    launchSaxpy(run.gpu, 3);
    const auto launch =
        run.gpu.read<probes::CapturedLaunch>(run.gpu.addressOf(probes::launchSymbol(firstProbe)), 1).front();
    EXPECT_EQ(launch.grid, 2U);
    EXPECT_EQ(launch.gridDim, (Extent{3, 1, 1}));
    EXPECT_EQ(launch.blockDim, (Extent{256, 1, 1}));
    EXPECT_EQ(run.stops.size(), 1U);
}

TEST(Captures, TakeTheFirstLaunchEvenIfNoThreadOfItReachesTheLine) {
    const Probe probe{firstProbe, marked(bigGrid, "body"), "", Capture{{"i"}, 512}};
    ProbeRun run(debugPtx(bigGrid), {probe});
    launchSaxpy(run.gpu, 2, 0);
    launchSaxpy(run.gpu, 1);
    EXPECT_EQ(
        run.gpu.read<probes::CapturedLaunch>(run.gpu.addressOf(probes::launchSymbol(firstProbe)), 1).front().gridDim,
        (Extent{2, 1, 1}));
    EXPECT_THAT(run.gpu.read<std::uint8_t>(run.gpu.addressOf(probes::passesSymbol(firstProbe)), 512), testing::Each(0));
}

TEST(Captures, FlattenThreeDimensionsWithXFastest) {
    const auto* coordinates =
        "((((blockIdx.z * 3 + blockIdx.y) * 2 + blockIdx.x) * 2 + threadIdx.z) * 4 + threadIdx.y) * 3 + threadIdx.x";
    ProbeRun run(debugPtx(placesSource), {{firstProbe, {.function = "loops"}, "", Capture{{coordinates}, 288}}});
    run.gpu.launch("loops", {2, 3, 2}, {3, 4, 2}, {run.gpu.allocate(std::vector<int>(3)), 0});
    std::vector<unsigned> expected(288);
    std::iota(expected.begin(), expected.end(), 0U);
    EXPECT_EQ(run.column<unsigned>(0, 288), expected);
}

TEST(Captures, TakeTheFirstTheLastOrTheNthPass) {
    std::vector<Probe> all;
    for (std::uint32_t id = 1; id <= 4; ++id)
        all.push_back({ProbeId{id}, marked(placesSource, "round"), "", Capture{{"round + 1"}, 6, id == 4}});
    ProbeRun run(debugPtx(placesSource), all);
    run.set(all[0], {.mode = Mode::On, .pass = 1});
    run.set(all[2], {.mode = Mode::On, .pass = 255});
    run.set(all[3], {.mode = Mode::On, .pass = 301});
    launchSix(run, "loops", 300);
    EXPECT_THAT(run.column<int>(0, 3, ProbeId{1}), ElementsAre(1, 1, 1));
    EXPECT_THAT(run.column<int>(0, 3, ProbeId{2}), ElementsAre(300, 301, 302));
    EXPECT_THAT(run.column<int>(0, 3, ProbeId{3}), ElementsAre(255, 255, 255));
    EXPECT_THAT(run.column<int>(0, 3, ProbeId{4}), ElementsAre(0, 301, 301));
}

TEST(Captures, NeedOneTypeInAllInstancesOfATemplate) {
    const auto ptx = debugPtx(placesSource);
    EXPECT_THAT(refusalOf(ptx, {firstProbe, marked(header, "template"), "", Capture{{"value"}, 6}}),
                HasSubstr("different types"));
    EXPECT_EQ(refusalOf(ptx, {firstProbe, marked(header, "template"), "", Capture{{"(double)value"}, 6}}), "");
}

} // namespace warpglass::test
