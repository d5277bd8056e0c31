#include "base/Text.h"
#include "client/Strings.h"
#include "model/Numbers.h"
#include "support/Driver.h"
#include "support/Tour.h"

#include <QRegularExpression>
#include <gmock/gmock.h>

namespace warpglass::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// "SPACE TYPE[EXTENT]: the first two elements".
std::string startOf(Driver& driver, const std::string& expression) {
    const auto block = driver.memory({.expression = expression, .size = 32});
    if (!block.place || !block.wasRead({0, 8}))
        return block.problem;
    const auto type = parseElementType(block.place->type).value_or(ElementType{});
    auto text = concat(nameOf(block.place->space), " ", block.place->type);
    for (const auto extent : block.place->extents)
        text += concat("[", extent, "]");
    return concat(text, ": ", elementText(type, block.bytes.data()), " ", elementText(type, &block.bytes[type.size()]));
}

std::string tourAt(const QString& mark) {
    return concat("host_tour.cpp:", tourLine(mark));
}

} // namespace

TEST(DumpData, EachMemoryIsFoundFromItsExpression) {
    Driver driver;
    driver.openDump(sampleDump("memory_tour"));
    driver.focus({.block = BlockIdx{2}, .thread = ThreadIdx{5}});
    EXPECT_EQ(startOf(driver, "waves"), "global const float: 96 92");
    EXPECT_EQ(startOf(driver, "halves + 3,20"), "global const half[20]: 1.5 2");
    EXPECT_EQ(startOf(driver, "picture.pixels"), "global uchar4: (0, 0, 0, 255) (5, 0, 0, 255)");
    EXPECT_EQ(startOf(driver, "tile"), "shared int[64]: 2000 2001");
    EXPECT_EQ(startOf(driver, "&tile[7]"), "shared int: 2007 2008");
    EXPECT_EQ(startOf(driver, "own"), "local short[8]: 500 501");
    EXPECT_THAT(startOf(driver, "v"), testing::StartsWith("local float4[1]: (5, 0.5, -1, 0.25)"));
    EXPECT_THAT(startOf(driver, "weights"),
                HasSubstr(testsCudaGdb12() ? "Failed to read" : "constant float[4]: 0.125 0.25"));
    EXPECT_EQ(startOf(driver, "tickets"), "global int[8]: 10 11");
    EXPECT_THAT(startOf(driver, "totals"), HasSubstr("not available in this corefile"));
    EXPECT_THAT(startOf(driver, "&t"), HasSubstr("register"));
    EXPECT_THAT(startOf(driver, "t = 3"), HasSubstr("would change the program"));
    EXPECT_THAT(startOf(driver, "nothing"), HasSubstr("no “nothing”"));
    EXPECT_EQ(driver.memory({"0x400", MemorySpace::Shared, 4, 4}).bytes, *encodeElement({}, "2001"));
}

TEST(DumpData, GapsAreExactAndHalvesAndVectorsReadNaturally) {
    Driver driver;
    driver.openDump(sampleDump("memory_tour"));
    EXPECT_THAT(driver.memory({.expression = "tile", .offset = 100, .size = 3000}).gaps,
                ElementsAre(ByteRange{156, 2844}));
    driver.focus({.thread = ThreadIdx{5}});
    for (const auto& [expression, value] : {std::pair("h", "2.5"),
                                            {"b", "5.5"},
                                            {"pair", "{x = 1.5, y = -2}"},
                                            {"v", "{x = 5, y = 0.5, z = -1, w = 0.25}"},
                                            {"shape", "{x = 48, y = 32, z = 1}"}})
        EXPECT_EQ(driver.value(expression), value);
}

TEST(DumpData, RegistersEndWhereTheKernelsDo) {
    Driver driver;
    driver.openDump(sampleDump("big_grid_2"));
    const auto registers = driver.snapshot({.registers = LaneScope::Warp}).registers;
    const auto generals = std::ranges::count(registers, RegisterKind::General, &Register::kind);
    EXPECT_GT(generals, 16);
    EXPECT_LT(generals, 64);
    EXPECT_EQ(std::ranges::count(registers, RegisterKind::Predicate, &Register::kind), 7);
    const auto holdsTheIndex = [](const Register& each) {
        return each.values.at(9) == "0x9" && each.values.at(31) == "0x1f";
    };
    EXPECT_TRUE(std::ranges::any_of(registers, holdsTheIndex));
    EXPECT_EQ(driver.value("i"), "0") << "the focus is put back";
}

TEST(HostData, VectorsAreArraysWithNoPythonAndNoCall) {
    Driver driver;
    driver.breakAt(concat("containers.cu:", markedLine("samples/containers.cu", "before")));
    driver.launch(builtSample("containers"), {"10000000"});
    EXPECT_EQ(driver.value("onHost"), "size 10000000 {0, 0.5, 1, 1.5, 2, 2.5, 3, 3.5, …}");
    EXPECT_EQ(driver.value("flags"), "size 3 {true, false, true}");
    EXPECT_EQ(driver.value("primes"), "size 4 {2, 3, 5, 7}");
    EXPECT_EQ(driver.value("corners[1].z + onHost[primes[1]]"), "8.5");
    EXPECT_EQ(driver.value("ratio"), "0.75");
    const auto page = driver.children({"onHost", 9'999'998, 100});
    ASSERT_EQ(page.size(), 2U);
    EXPECT_EQ(page[1].value.text, "499.5");
    driver.assign(page[1].expression, "7");
    EXPECT_EQ(driver.lanes({{"onHost[9999999]", "primes"}}).at(0).values,
              (std::vector<Value>{{ValueState::Read, "7"}, {ValueState::Read, "{2, 3, 5, 7}"}}));
    EXPECT_EQ(startOf(driver, "corners"), "host float4[2]: (1, 2, 3, 4) (5, 6, 7, 8)");
    const auto whole = driver.memory({.expression = "onHost", .size = 40'000'000});
    EXPECT_EQ(whole.bytes.substr(39'999'992), *encodeElement({{NumberType::Kind::Float}, 2}, "499, 7"));
}

TEST(HostData, VariableIsToldFromItsNamesakeOnTheGpu) {
    Driver driver;
    driver.breakAt("namesakes.cu:" + std::to_string(markedLine("tests/programs/namesakes.cu", "end")));
    driver.launch(testProgram("namesakes"));
    EXPECT_EQ(driver.value("count + inner"), "10");
    for (const char* expression : {"gpu::count", "own"})
        EXPECT_THAT(driver.value(expression), HasSubstr("has not loaded its module")) << expression;
    // Before 13.2, cuda-gdb does not know the namespace of a static variable.
    const bool isOlder = qt(driver.console("show version")).contains(QRegularExpression(R"(cuda-gdb (12|13\.[01])\b)"));
    EXPECT_THAT(driver.value("gpu::inner"),
                HasSubstr(isOlder ? "No symbol \"inner\" in namespace" : "has not loaded its module"));
}

TEST(HostData, PlaceholderOfADeviceVariableIsNeverShown) {
    Driver driver;
    driver.breakAt("main");
    driver.launch(builtSample("memory_tour"));
    for (const char* expression : {"tickets", "weights[1] + 1"}) {
        EXPECT_FALSE(driver.watch(expression).value.wasRead());
        EXPECT_THAT(driver.value(expression), HasSubstr("has not loaded its module"));
    }
    for (const char* command : {"p -- tickets", "thread apply all p tickets", "with print pretty -- p tickets",
                                "eval \"p %d\", tickets[0]", "set $a = tickets[0]"})
        EXPECT_THAT(driver.console(command), HasSubstr("has not loaded its module")) << command;
    EXPECT_THAT(driver.memory({"0x400", MemorySpace::Shared, 0, 4}).problem, HasSubstr("focus is on the host"));
}

TEST(HostData, ConditionInHostCodeNeverTestsThePlaceholder) {
    for (const char* condition : {"tickets[0] == 0", "tickets[0] == 10", "weights[1] < 1"}) {
        Driver driver;
        const auto id = driver.breakAt(concat("main if ", condition));
        driver.launch(builtSample("memory_tour"));
        EXPECT_EQ(driver.status(id).hits, 0U) << condition;
        EXPECT_THAT(driver.status(id).reason, HasSubstr("is a variable of the GPU")) << condition;
    }
}

TEST(HostData, MemoryIsWrittenAndReservedRangesAreGaps) {
    Driver driver;
    driver.breakAt(tourAt("print"));
    driver.launch(testProgram("host_tour"));
    const auto place = driver.memory({"&total"}).place.value();
    driver.session().writeMemory(place.space, place.address, *encodeElement({}, "1234"));
    driver.settle();
    EXPECT_EQ(driver.value("total"), "1234");
    EXPECT_THAT(startOf(driver, "reserved"), HasSubstr("no CUDA context"));
    EXPECT_THAT(driver.memory({"reserved", MemorySpace::Host, 0, 64}).gaps, ElementsAre(ByteRange{0, 64}));
    EXPECT_THAT(driver.memory({.expression = "squares", .size = 1ULL << 40U}).problem, HasSubstr("1 GiB"));
}

TEST(HostCode, InstructionsAreSteppedAndTheirBreakpointsSurviveARestart) {
    Driver driver;
    const auto line = driver.breakAt(tourAt("callee"));
    driver.launch(testProgram("host_tour"));
    const auto code = driver.snapshot({.code = CodeRequest{}}).code.value();
    const auto offset = [&] { return driver.stop().focus.frame.address - code.start; };
    const auto here = std::ranges::find(code.instructions, offset(), &ListedInstruction::offset);
    driver.step(StepKind::IntoInstruction);
    EXPECT_EQ(offset(), here[1].offset);
    EXPECT_TRUE(driver.snapshot({.code = CodeRequest{.known = code.key}}).code->instructions.empty());

    auto& list = driver.session().breakpoints();
    list.remove(line);
    auto wanted = breakpointAt(code, here[2]);
    wanted.condition = "number == 4";
    const auto id = list.add(wanted);
    for (int run = 0; run < 2; ++run) {
        run == 0 ? driver.proceed() : driver.launch(testProgram("host_tour"));
        EXPECT_EQ(offset(), here[2].offset);
        EXPECT_EQ(driver.value("number"), "4");
    }
    driver.edit(id, [](Breakpoint& each) { each.instruction->opcode = "gone"; });
    driver.launch(testProgram("host_tour"));
    EXPECT_THAT(driver.status(id).reason, HasSubstr("The code has changed"));
    EXPECT_EQ(driver.ending().value().exitCode, 0);
}

TEST(HostCode, LogPointPrintsAndGoesOn) {
    Driver driver;
    QString log;
    QObject::connect(&driver.session(), &client::DebugSession::logged, [&](const QString& line) { log += line; });
    driver.breakAt(tourAt("callee") + " if number > 3",
                   [](Breakpoint& each) { each.logMessage = "{{{number * 2}}} %s {none}"; });
    driver.launch(testProgram("host_tour"));
    EXPECT_THAT(log.toStdString(), testing::MatchesRegex(R"(\{8\} %s <There is no .*>.\{10\} %s <There is no .*>.)"));
    EXPECT_EQ(driver.ending().value().exitCode, 0);
}

TEST(HostCode, BreakOnLaunchThatSawNoLaunchSaysSo) {
    Driver driver;
    driver.session().breakpoints().add({.kind = BreakpointKind::EveryLaunch});
    driver.launch(testProgram("host_tour"));
    EXPECT_THAT(driver.findings(), ElementsAre(HasSubstr("saw no kernel start")));
}

} // namespace warpglass::test
