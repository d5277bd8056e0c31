#include "benchmark/BareGdb.h"
#include "benchmark/Benchmarks.h"
#include "support/Driver.h"

namespace warpglass::test {
namespace {

double timedRun(std::vector<std::string> options, const std::string& expected) {
    options.insert(options.begin(), "run");
    options.insert(options.end(), {"--", testProgram("numbered_launches"), "streams", "20000"});
    CliResult result;
    const auto time = timed([&] { result = runCli(options); });
    if (!contains(result.output, expected))
        throw std::runtime_error("a wrong report: " + result.output + result.errors);
    return time;
}

} // namespace

void benchmarkLaunches(int rounds) {
    const auto place = concat("numbered_launches.cu:", markedLine("tests/programs/numbered_launches.cu", "tick"));
    const std::string wholeRun = "a program with 20,000 launches";
    const std::string lateStop = "start to launch 19,000 of them";
    Results overhead;
    Results limit;
    for (int round = 0; round < rounds; ++round) {
        overhead.addBare(wholeRun, timed([] {
                             BareGdb(testProgram("numbered_launches"), "streams 20000").runUntil("exited-normally");
                         }));
        const auto plain = timedRun({}, "20000 ticks");
        overhead.addOurs(wholeRun, plain);
        limit.addBare(lateStop, plain);
        limit.addOurs(lateStop,
                      timedRun({"--break", place, "--launch", "19000", "--watch", "number"}, "active  19000"));
    }
    overhead.print("bare cuda-gdb", "Warpglass");
    limit.print("no breakpoint", "--launch 19000");
}

} // namespace warpglass::test
