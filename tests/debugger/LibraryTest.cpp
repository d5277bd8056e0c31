// The injected library in real programs, with a stand-in for the driver.
#include "agent/LibraryImage.h"
#include "base/Text.h"
#include "binary/Bytes.h"
#include "client/Strings.h"
#include "support/CliReport.h"
#include "support/InjectedRun.h"

namespace warpglass::test {
namespace {

using namespace inject;
using testing::ElementsAre;
using testing::HasSubstr;

std::string bytesOf(const char* name) {
    return readFile(qt(testProgram(name))).toStdString();
}

int lineInUser(const char* mark) {
    return markedLine("tests/programs/driver_user.cpp", mark);
}

class Library : public testing::Test {
protected:
    Library() { program.env["LD_LIBRARY_PATH"] = testProgram("launching"); }

    int runUser(const std::string& way = "linked", const char* module = "stamp.fatbin", int launches = 3) {
        return program.run({testProgram("driver_user"), way, testProgram(module), concat(launches)});
    }

    InjectedRun program{agent::libraryImage()};
};

/// The parameter is how the program finds the driver's functions.
class LibraryWithCaller : public Library, public testing::WithParamInterface<std::string> {};

} // namespace

TEST_P(LibraryWithCaller, SwapsAModuleAndCountsItsLaunches) {
    program.env["ASK_FOR_MARKER"] = "1";
    program.replaceModulesWith(bytesOf("replacement.fatbin"));
    ASSERT_EQ(runUser(GetParam()), 0) << program.output;
    EXPECT_EQ(program.output, "replaced\n");
    const auto offers = program.all<ModuleOffered>();
    ASSERT_EQ(offers.size(), 1U);
    EXPECT_TRUE(offers[0].image == bytesOf("stamp.fatbin"));
    EXPECT_EQ(offers[0].devices.at(0).major, 9);
    std::vector<unsigned> ordinals;
    for (const auto& launch : program.all<Launched>()) {
        ordinals.push_back(launch.ordinal);
        EXPECT_EQ(program.ledger.kernelOf(launch).symbol, "stamp");
        EXPECT_EQ(program.ledger.kernelOf(launch).module, offers[0].number);
    }
    EXPECT_THAT(ordinals, ElementsAre(1, 2, 3));
}

INSTANTIATE_TEST_SUITE_P(Each, LibraryWithCaller, testing::Values("linked", "dlsym", "proc", "perThread"),
                         [](const auto& each) { return each.param; });

TEST_F(Library, OffersACubinAndPtxWhole) {
    for (const auto* module : {"stamp.cubin", "stamp.ptx"}) {
        InjectedRun each(agent::libraryImage());
        each.env["LD_LIBRARY_PATH"] = testProgram("launching");
        ASSERT_EQ(each.run({testProgram("driver_user"), "linked", testProgram(module), "0"}), 0);
        const auto image = each.all<ModuleOffered>().at(0).image;
        EXPECT_TRUE(image.starts_with(bytesOf(module)) && image.size() <= bytesOf(module).size() + 1) << module;
    }
}

TEST_F(Library, LoadsTheProgramsOwnModuleWhenTheDriverRefusesOurs) {
    program.env["ASK_FOR_MARKER"] = "1";
    program.replaceModulesWith("This is no module.");
    ASSERT_EQ(runUser(), 0);
    EXPECT_EQ(program.output, "own\n");
    EXPECT_EQ(program.all<ReplacementRefused>().size(), 1U);
}

TEST_F(Library, KeepsEachLaunchsArgumentsAndCallers) {
    ASSERT_EQ(runUser(), 0);
    const auto launch = program.all<Launched>().at(1);
    EXPECT_EQ(launch.arguments.at(0), 7);
    EXPECT_EQ(binary::readAt<std::uint64_t>(launch.arguments, 8), program.all<Allocated>().at(0).address);
    EXPECT_EQ(binary::readAt<int>(launch.arguments, 16), 2);
    EXPECT_THAT(launch.shape.block, ElementsAre(32, 1, 1));
    const auto caller = program.stacks.placesOf(launch.callers).at(0);
    EXPECT_EQ(caller.function, "main");
    EXPECT_EQ(caller.line, lineInUser("launch"));
}

TEST_F(Library, KeepsWhereMemoryWasAllocatedAndFreed) {
    ASSERT_EQ(runUser(), 0);
    const auto spare = program.ledger.allocationAt(program.all<Allocated>().at(1).address + 1023, 1).value();
    EXPECT_EQ(spare.size, 1024U);
    EXPECT_EQ(program.stacks.placesOf(spare.callers).at(0).line, lineInUser("spare"));
    EXPECT_EQ(program.stacks.placesOf(spare.freedBy.value()).at(0).line, lineInUser("free"));
    EXPECT_FALSE(program.ledger.allocationAt(program.all<Allocated>().at(0).address, 1).value().freedBy);
}

TEST_F(Library, AsksOnlyRoundALimitedLaunchAndLosesNoneOfMany) {
    constexpr int launches = 30'000;
    program.link->setLaunchLimits({19'000});
    std::vector<std::size_t> launchedAtQuestions;
    program.atQuestion = [&](const Message& question) {
        if (std::holds_alternative<LimitReached>(question))
            launchedAtQuestions.push_back(program.ledger.unfinished().back().ordinal);
    };
    ASSERT_EQ(runUser("proc", "stamp.fatbin", launches), 0);
    EXPECT_THAT(launchedAtQuestions, ElementsAre(19'000, 19'001));
    EXPECT_EQ(program.all<Launched>().size(), launches);
    EXPECT_LE(program.ledger.unfinished().size(), link::Ledger::mostLaunches);
}

TEST_F(Library, LetsTheProgramFinishWhenTheAgentGoes) {
    program.env["ASK_FOR_MARKER"] = "1";
    program.atQuestion = [&](const Message&) { program.link.reset(); };
    EXPECT_EQ(runUser("linked", "stamp.fatbin", 30'000), 0);
    EXPECT_EQ(program.output, "own\n");
}

TEST_F(Library, IsHiddenFromTheProgramAndItsChildren) {
    program.env["LD_PRELOAD"] += ":libm.so.6";
    const auto* script = "echo $LD_PRELOAD; cat /proc/self/maps | grep -c warpglass-inject; exit 0";
    ASSERT_EQ(program.run({"/bin/sh", "-c", script}), 0);
    EXPECT_EQ(program.output, "libm.so.6\n0\n");
}

TEST_F(Library, GoesAlongWhenTheProgramBecomesAnother) {
    ASSERT_EQ(program.run({"/usr/bin/env", testProgram("driver_user"), "linked", testProgram("stamp.fatbin"), "2"}), 0);
    EXPECT_EQ(program.all<Entered>().size(), 2U);
    EXPECT_EQ(program.all<Launched>().size(), 2U);
}

TEST_F(Library, GivesAScriptsFramesInPlaceOfTheInterpreters) {
    const auto script = writeFile(freshFolder() + "/größe.py", "import ctypes\n"
                                                               "cuda = ctypes.CDLL('libcuda.so.1')\n"
                                                               "def réserver():\n"
                                                               "    address = ctypes.c_void_p()\n"
                                                               "    cuda.cuMemAlloc_v2(ctypes.byref(address), 64)\n"
                                                               "réserver()\n");
    ASSERT_EQ(program.run({"/usr/bin/env", qEnvironmentVariable("WARPGLASS_TEST_PYTHON", "python3").toStdString(),
                           script.toStdString()}),
              0)
        << program.output;
    auto places = program.stacks.placesOf(program.all<Allocated>().at(0).callers);
    std::erase_if(places, [](const SourcePlace& each) { return !each.file.ends_with(".py"); });
    EXPECT_THAT(places, ElementsAre(SourcePlace{"réserver", script.toStdString(), 5},
                                    SourcePlace{"<module>", script.toStdString(), 6}));
}

TEST_F(Library, LeavesAProgramWithAddressSanitizerRunning) {
    const auto folder = freshFolder();
    writeFile(folder + "/a.cpp", "int main() { return 7; }");
    outputOf("c++", {"-fsanitize=address", folder + "/a.cpp", "-o", folder + "/a"});
    program.env["ASAN_OPTIONS"] = "detect_leaks=0";
    EXPECT_EQ(program.run({folder.toStdString() + "/a"}), 7) << program.output;
    EXPECT_EQ(program.all<Entered>().size(), 1U);
}

TEST(LibraryInASession, BreakpointThatOnlyAForkedChildReachesIsExplained) {
    const auto folder = freshFolder();
    writeFile(folder + "/a.cpp", "#include <sys/wait.h>\n#include <unistd.h>\nint main() {\n"
                                 "    if (fork() == 0)\n        _exit(0);\n    wait(nullptr);\n}\n");
    outputOf("c++", {"-g", folder + "/a.cpp", "-o", folder + "/a"});
    const auto report = reportOf({"run", "--break", "a.cpp:5", "--", folder.toStdString() + "/a"});
    ASSERT_THAT(codesIn(report), ElementsAre("child-not-debugged"));
    EXPECT_THAT(report["findings"][0]["message"], HasSubstr(" at a.cpp:4, and breakpoints do not stop a child."));
    EXPECT_GT(report["findings"][0]["process"], 0);
}

TEST(LibraryInASession, ProgramThatItCannotEnterIsStillDebugged) {
    const auto folder = freshFolder();
    writeFile(folder + "/a.cpp", "int main(int count, char**) {\n    return count;\n}\n");
    outputOf("c++", {"-g", "-static", folder + "/a.cpp", "-o", folder + "/a"});
    const auto report = reportOf({"run", "--break", "a.cpp:2", "--watch", "count", "--", folder.toStdString() + "/a"});
    EXPECT_EQ(report["stop"]["line"], 2);
}

} // namespace warpglass::test
