#include "base/Text.h"
#include "support/Driver.h"

#include <gmock/gmock.h>

namespace warpglass::test {

TEST(LargeArrays, ReadAsCudaGdbPrintsThem) {
    Driver driver;
    driver.breakAt(concat("large_arrays.cu:", markedLine("tests/programs/large_arrays.cu", "filled")));
    driver.launch(testProgram("large_arrays"));
    driver.console("set print elements unlimited");
    driver.console("set max-value-size unlimited");
    std::vector<std::pair<std::string, std::string>> cases{
        {"vector", "singles"}, {"wrapped", "wrapped._M_elems"}, {"pointer,20000", "whole"}};
    for (const char* name : {"whole", "wide", "singles", "doubles", "matrix", "bytes", "switches", "bodies", "halves",
                             "brains", "quads", "flags", "colours"})
        cases.emplace_back(name, name);
    for (const auto& [expression, sameInConsole] : cases) {
        const auto ours = driver.lanes({{expression}, LaneScope::Thread, true}).at(0).values.at(0).text;
        const auto theirs = driver.console("output " + sameInConsole);
        const auto at = std::ranges::mismatch(ours, theirs).in1 - ours.begin();
        EXPECT_TRUE(ours == theirs) << expression << ": " << ours.substr(at, 60) << " for " << theirs.substr(at, 60);
    }
    driver.console("set output-radix 16");
    EXPECT_THAT(driver.lanes({{"whole"}, LaneScope::Thread, true}).at(0).values.at(0).text,
                testing::StartsWith("{0x0, 0x"));
}

TEST(LargeArrays, AreNotPrintedByCudaGdb) {
    const auto recording = freshFolder() + "/traffic.mi";
    qputenv("WARPGLASS_RECORD_MI", recording.toUtf8());
    Driver driver;
    driver.breakAt(concat("large_arrays.cu:", markedLine("tests/programs/large_arrays.cu", "filled")));
    driver.launch(testProgram("large_arrays"));
    qunsetenv("WARPGLASS_RECORD_MI");
    const auto row =
        driver
            .lanes({{"whole", "vector", "matrix", "bytes", "switches", "bodies", "halves", "quads", "wrapped"},
                    LaneScope::Thread,
                    true})
            .at(0);
    for (const auto& value : row.values)
        EXPECT_GT(value.text.size(), 50'000U);
    const auto traffic = readFile(recording).toStdString();
    ASSERT_TRUE(contains(traffic, "^done"));
    for (const auto line : split(traffic, '\n'))
        EXPECT_FALSE(contains(line, "^done") && line.size() > 50'000) << line.substr(0, 100);
}

} // namespace warpglass::test
