#include "probing/ProbeRun.h"

#include <gmock/gmock.h>

namespace warpglass::test {
namespace {

using probes::Stores;
using testing::ElementsAre;

template <typename Value>
Value valueIn(const std::array<std::uint8_t, 32>& bytes, std::size_t offset = 0) {
    Value value{};
    std::memcpy(&value, &bytes.at(offset), sizeof value);
    return value;
}

class Watchpoints : public testing::TestWithParam<std::string> {
protected:
    static std::string ptxOf(const std::string& source) {
        return compiled(source, {GetParam(), "-arch=sm_90", "-ptx"});
    }
};

/// `stores`, in 2 blocks of 64 threads.
struct StoresRun : ProbeRun {
    explicit StoresRun(const std::string& ptx) : ProbeRun(ptx, {}, Stores::Watched) {}
    void launch() { gpu.launch("stores", {2, 1, 1}, {64, 1, 1}, {words, vectors, bytes}); }

    std::uint64_t words = gpu.allocate(std::vector{100});
    std::uint64_t vectors = gpu.allocate(std::vector(512, -1.0F));
    std::uint64_t bytes = gpu.allocate(std::vector<std::uint8_t>(128, 3));
};

} // namespace

INSTANTIATE_TEST_SUITE_P(, Watchpoints, testing::Values("-G", "-lineinfo"),
                         [](const auto& each) { return each.param.substr(1); });

TEST_P(Watchpoints, NameTheThreadThatWroteWithTheOldAndNewValue) {
    ProbeRun run(ptxOf("samples/early_return.cu"), {}, Stores::Watched);
    const auto out = run.gpu.allocate(std::vector(128, 5));
    run.watch({{{out, out + 4}}});
    run.gpu.launch("copy", {2, 1, 1}, {64, 1, 1}, {run.gpu.allocate(std::vector(128, 7)), out});
    ASSERT_EQ(run.stops.size(), 1U);
    const auto& [trap, hit] = run.stops.front();
    EXPECT_EQ(trap.line, marked("samples/early_return.cu", "store").line);
    EXPECT_EQ(hit.block, BlockIdx{1});
    EXPECT_EQ(hit.thread, ThreadIdx{0});
    EXPECT_EQ(hit.address, out);
    EXPECT_EQ(hit.size, 4U);
    EXPECT_EQ(valueIn<int>(hit.before), 5);
    EXPECT_EQ(valueIn<int>(hit.after), 7);
}

TEST_P(Watchpoints, SeeAnyOverlapAndNoNeighbour) {
    StoresRun run(ptxOf(placesSource));
    const auto lastOfVector = run.vectors + 70 * 16 + 15;
    run.watch({{{}, {lastOfVector, lastOfVector + 1}, {}, {run.bytes + 9, run.bytes + 11}}});
    run.launch();
    ASSERT_THAT(run.lanes(probes::ProbeId::StoreWatcher), ElementsAre(0b11U << 9U, 1U << 6U));
    const auto& byte = run.stops[0].hit;
    EXPECT_EQ(byte.size, 1U);
    EXPECT_EQ(byte.before[0], 3);
    EXPECT_EQ(byte.after[0], 16);
    const auto& vector = run.stops[1].hit;
    const auto offset = lastOfVector - 3 - vector.address;
    EXPECT_EQ(offset + 4, vector.size);
    EXPECT_EQ(valueIn<float>(vector.before, offset), -1);
    EXPECT_EQ(valueIn<float>(vector.after, offset), 1121);
}

TEST_P(Watchpoints, KeepToOneBlocksSharedMemory) {
    StoresRun run(ptxOf(placesSource));
    const auto slot = probes::sharedAddress(1, static_cast<std::uint32_t>(run.gpu.addressOf("slots")) + 40 * 4);
    run.watch({{{slot, slot + 4}}});
    run.launch();
    ASSERT_EQ(run.stops.size(), 1U);
    EXPECT_EQ(run.stops[0].trap.line, marked(placesSource, "shared").line);
    EXPECT_EQ(run.stops[0].hit.block, BlockIdx{1});
    EXPECT_EQ(run.stops[0].hit.thread, ThreadIdx{40});
    EXPECT_EQ(valueIn<int>(run.stops[0].hit.after), 1104);
}

TEST_P(Watchpoints, TellWhatAnAtomicDidAndEndWhenCleared) {
    StoresRun run(ptxOf(placesSource));
    run.watch({{{run.words, run.words + 4}}});
    run.atStop = [&] {
        if (run.stops.size() == 2)
            run.watch({});
    };
    run.launch();
    ASSERT_EQ(run.stops.size(), 2U);
    EXPECT_EQ(run.stops[1].hit.lanes, 0xffffffff);
    EXPECT_EQ(valueIn<int>(run.stops[1].hit.before), 100 + 32 * 33 / 2);
    EXPECT_EQ(valueIn<int>(run.stops[1].hit.after), 100 + 33 * 34 / 2);
    EXPECT_THAT(run.gpu.read<int>(run.words, 1), ElementsAre(100 + 128 * 129 / 2));
}

TEST_P(Watchpoints, AssembleForUnusualStoresAndListThoseTheyCannotSee) {
    const auto module = required(probes::instrument(ptxOf("tests/programs/unusual_stores.cu"), {}, Stores::Watched));
    EXPECT_GE(module.report.watchedStores, 10U);
    EXPECT_THAT(module.report.unseenStores, ElementsAre("cp.async.ca.shared.global"));
    EXPECT_FALSE(
        required(Tools().chain.assemble(module.ptx, {.capability = {9, 0}}, GetParam() == "-G" ? "-g" : "")).empty());
}

} // namespace warpglass::test
