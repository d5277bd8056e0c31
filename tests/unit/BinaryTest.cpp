#include "binary/CallGraph.h"
#include "binary/Forecast.h"
#include "binary/FrameRepair.h"
#include "client/Strings.h"
#include "support/Environment.h"

#include <gmock/gmock.h>

#include <random>

namespace warpglass::test {
namespace {

using testing::ElementsAre;

std::string bytesOf(const std::string& path) {
    return readFile(qt(path)).toStdString();
}

binary::Program programAt(const std::string& path) {
    return *binary::readProgram(bytesOf(path), binary::Detail::WithHostCode);
}

std::vector<std::string> launchersIn(const std::string& path) {
    return binary::readableNames(programAt(path).modules.at(0).launchers);
}

std::string firstImage(std::string_view program, std::string_view section, bool ptx) {
    const auto images = binary::readFatBinaries(binary::readElf(program)->bytesOf(section)).at(0);
    return *std::find_if(images.begin(), images.end(), [&](const auto& each) {
                return each.architecture.isPtx == ptx;
            })->unpack();
}

} // namespace

TEST(Binary, FindsTheKernelsThatLaunchKernels) {
    EXPECT_THAT(launchersIn(builtSample("nested_launch")), ElementsAre("parent"));
    EXPECT_THAT(launchersIn(builtSample("launch_tree")), ElementsAre("root", "split"));
    EXPECT_THAT(launchersIn(testProgram("launch_tree_optimised")), ElementsAre("root", "split"));
    EXPECT_THAT(launchersIn(testProgram("nested_launch_cdp1")), ElementsAre("parent"));
    EXPECT_THAT(launchersIn(testProgram("shared_line")), ElementsAre("top"));
    EXPECT_THAT(launchersIn(testProgram("runtime_only")), ElementsAre());
    EXPECT_THAT(launchersIn(builtSample("big_grid")), ElementsAre());
}

TEST(Binary, PtxTellsTheSameLaunchersAsTheCubin) {
    for (const auto& path :
         {builtSample("launch_tree"), testProgram("launch_tree_optimised"), testProgram("shared_line"),
          testProgram("nested_launch_cdp1"), testProgram("runtime_only")}) {
        binary::CallGraph calls;
        calls.addPtx(firstImage(bytesOf(path), binary::relocatableCodeSection, true));
        EXPECT_EQ(binary::readableNames(calls.launchers()), launchersIn(path)) << path;
        EXPECT_GT(calls.kernels().size(), 1) << path;
    }
}

TEST(Binary, TellsDebugLevelsPtxAndArchitectures) {
    const auto full = programAt(builtSample("big_grid")).modules.at(0);
    EXPECT_EQ(full.debugLevel, DebugLevel::Full);
    EXPECT_GE(full.toolkit, (Release{12, 0}));
    EXPECT_EQ(programAt(testProgram("launch_tree_optimised")).modules.at(0).debugLevel, DebugLevel::None);
    EXPECT_TRUE(programAt(testProgram("launch_tree_optimised")).modules.at(0).runsOn({12, 0}));

    const auto lines = programAt(testProgram("twin_branches_lines")).modules.at(0);
    EXPECT_EQ(lines.debugLevel, DebugLevel::Lines);
    EXPECT_FALSE(lines.hasPtx());
    EXPECT_TRUE(lines.runsOn({8, 9}));
    EXPECT_FALSE(lines.runsOn({7, 5}));
    EXPECT_FALSE(lines.runsOn({9, 0}));
    using enum binary::Architecture::Reach;
    EXPECT_FALSE((binary::Architecture{true, {9, 0}, Exact}.runsOn({10, 0})));
    EXPECT_TRUE((binary::Architecture{true, {10, 0}, Family}.runsOn({10, 3})));
    EXPECT_FALSE((binary::Architecture{true, {10, 0}, Family}.runsOn({12, 0})));
}

TEST(Binary, ForecastsWhereBreakpointsBind) {
    const auto forecast = [](const std::string& path, const std::string& spec) {
        const auto found = binary::forecast(programAt(path), *parseBreakpoint(spec)).forecast;
        return std::tuple(found.state, found.line, found.function, found.onDevice, found.onHost);
    };
    using enum BindState;
    const auto grid = builtSample("big_grid");
    EXPECT_EQ(forecast(grid, "big_grid.cu:22"), std::tuple(Bound, 22, "saxpy", true, false));
    EXPECT_EQ(forecast(grid, "big_grid.cu:25"), std::tuple(Moved, 26, "saxpy", true, false));
    EXPECT_EQ(forecast(grid, "big_grid.cu:32"), std::tuple(Bound, 32, "main", false, true));
    EXPECT_EQ(forecast(grid, "saxpy"), std::tuple(Bound, 16, "saxpy", true, false));
    EXPECT_EQ(std::get<BindState>(forecast(grid, "big_grid.cu:900")), Failed);
    EXPECT_EQ(std::get<BindState>(forecast(grid, "other.cu:3")), Waiting);
    EXPECT_EQ(std::get<BindState>(forecast(grid, "axpy")), Waiting);
    EXPECT_EQ(forecast(testProgram("shared_line"), "shared_line.cu:3"), std::tuple(Bound, 3, "twice", true, true));
    EXPECT_EQ(std::get<int>(forecast(testProgram("twin_branches_lines"), "twin_branches.cu:16")), 19);
    EXPECT_EQ(std::get<BindState>(forecast(testProgram("launch_tree_optimised"), "launch_tree.cu:11")), Failed);
}

TEST(Binary, MendedProgramKeepsItsCodeAndNeedsNoMoreMending) {
    auto bytes = bytesOf(builtSample("launch_tree"));
    const auto before = firstImage(bytes, binary::deviceCodeSection, false);
    if (binary::cubinRepairs(before).empty())
        GTEST_SKIP() << "this nvlink writes its call frames properly";
    bytes = binary::patched(bytes, binary::programRepairs(bytes));
    const auto after = firstImage(bytes, binary::deviceCodeSection, false);
    EXPECT_TRUE(binary::cubinRepairs(after).empty());
    EXPECT_EQ(binary::readElf(after)->bytesOf(".text._Z4rootPi"), binary::readElf(before)->bytesOf(".text._Z4rootPi"));
    EXPECT_TRUE(binary::programRepairs(bytesOf(builtSample("big_grid"))).empty());
}

TEST(Binary, DamagedCubinsNeverYieldLinesOfUnknownFiles) {
    const auto cubin = firstImage(bytesOf(testProgram("shared_line")), binary::deviceCodeSection, false);
    const auto elf = *binary::readElf(cubin);
    std::mt19937 random(7); // NOLINT(cert-msc32-c,cert-msc51-cpp): the same damage in every run
    std::size_t lines = 0;
    for (int round = 0; round < 200; ++round) {
        auto damaged = cubin;
        for (const char* name : {".debug_line", ".symtab", ".rela.debug_line", ".debug_frame"}) {
            const auto section = elf.bytesOf(name);
            damaged[static_cast<std::size_t>(section.data() - cubin.data()) + random() % section.size()] =
                static_cast<char>(random());
        }
        EXPECT_LE(binary::launchersIn(*binary::readElf(damaged)).size(), 2);
        EXPECT_LE(binary::cubinRepairs(damaged).size(), 1);
        const auto code = binary::readCode(*binary::readElf(damaged));
        for (const auto& function : code.functions) {
            lines += function.lines.size();
            EXPECT_TRUE(
                std::ranges::all_of(function.lines, [&](const auto& line) { return line.file < code.files.size(); }));
        }
    }
    EXPECT_GT(lines, 1000);
}

} // namespace warpglass::test
