#include "benchmark/Benchmarks.h"
#include "support/Driver.h"

namespace warpglass::test {
namespace {

void measurePages(int rounds) {
    constexpr std::uint64_t length = 1'000'000;
    Driver driver;
    driver.breakAt(concat("host_containers.cpp:", markedLine("tests/programs/host_containers.cpp", "large")));
    driver.launch(testProgram("host_containers"), {concat(length)});
    driver.snapshot({.locals = true});
    std::printf("%-28s %8s %8s %8s\n", "100 of a million elements, ms", "first", "middle", "last");
    for (const auto* name : {"vector", "deque", "list", "map", "table"}) {
        std::printf("%-29s", name);
        for (const auto start : {std::uint64_t{0}, length / 2, length - 100}) {
            std::vector<double> times;
            for (int round = 0; round < rounds; ++round) {
                // A write makes the agent forget what it has read.
                driver.assign("length", concat(length));
                times.push_back(timed([&] {
                    if (driver.children({name, start, 100}).size() != 100)
                        throw std::runtime_error("a page is incomplete");
                }));
            }
            std::ranges::sort(times);
            std::printf(" %8.0f", times[times.size() / 2]);
        }
        std::puts("");
    }
}

/// An expression that names a register is left to cuda-gdb's own evaluator, which gives the baseline.
void measureLanes(int rounds) {
    Driver driver;
    driver.openDump(sampleDump("big_grid_2"));
    const std::vector<std::string> columns{"i", "v", "p.lo", "y[i]"};
    std::vector<std::string> forCudaGdb;
    for (const auto& column : columns)
        forCudaGdb.push_back(concat("$pc ? ", column, " : 0"));
    Results results;
    for (int round = 0; round < rounds; ++round) {
        results.addBare("a warp of a dump, 4 columns", timed([&] { driver.lanes({forCudaGdb}); }));
        results.addOurs("a warp of a dump, 4 columns", timed([&] { driver.lanes({columns}); }));
    }
    results.print("cuda-gdb evaluates", "Warpglass evaluates");
}

} // namespace

void benchmarkExpressions(int rounds) {
    measureLanes(rounds);
    measurePages(rounds);
}

} // namespace warpglass::test
