// The MI lines here are cuda-gdb 13.0's on an H100, with fields that do not matter left out.
#include "breakpoints/Binding.h"
#include "engines/cudagdb/ConsoleRules.h"
#include "engines/cudagdb/Decoders.h"
#include "engines/cudagdb/mi/Parser.h"
#include "model/Expression.h"

#include <gmock/gmock.h>

namespace warpglass::cudagdb {
namespace {

mi::Value resultsOf(std::string_view line) {
    return mi::parseLine(line).results;
}

BindState stateOf(std::string_view line) {
    return breakpoints::bindingOf({.file = "silent_launch.cu", .line = 11},
                                  decodeBreakpoint(resultsOf(line)["bkpt"]).locations)
        .state;
}

} // namespace

TEST(MiParser, LinesThatAreNotMiArePlain) {
    for (const char* line : {"Starting GPU coredump generation, set the", "2000 (LWP 1022) exited]\\n\"",
                             "~\"[Thread 0x7ffff08edone", "exec: /usr/local/cuda/bin/cuda-gdb-python3.12-tui", "= 3"})
        EXPECT_EQ(mi::parseLine(line).kind, mi::RecordKind::Plain) << line;
}

TEST(MiParser, DeepNestingIsRefused) {
    EXPECT_EQ(mi::parseLine("1^done,a=" + std::string(100000, '[')).text, "error");
}

TEST(Decoders, StopMayHaveNoReasonAndItsFocusAnywhere) {
    const auto halt = decodeHalt(resultsOf(
        R"mi(*stopped,frame={addr="0x00007ffddb7adcb0",func="handshake",line="11",arch="m68k"},CudaFocus={device="0",)mi"
        R"mi(sm="126",warp="1",lane="5",kernel="1",grid="18446744073709551611",blockIdx="(2,0,0)",threadIdx="(5,0,0)"})mi"));
    EXPECT_EQ(halt.cause, Halt::Cause::Arrived);
    ASSERT_TRUE(halt.selection.gpu);
    EXPECT_EQ(halt.selection.gpu->thread, (GpuThread{KernelId{1}, {2, 0, 0}, {5, 0, 0}}));
    EXPECT_EQ(halt.selection.frame.line, 11);
}

TEST(Decoders, PartialFocusIsNoFocus) {
    EXPECT_FALSE(decodeLaneFocus(
        resultsOf(R"mi(60^done,CudaFocus={device="invalid",sm="invalid",warp="invalid",lane="invalid",)mi"
                  R"mi(kernel="0",grid="invalid",blockIdx="(0,0,0)",threadIdx="(0,0,0)"})mi")["CudaFocus"]));
}

TEST(Decoders, ExitCodesAreOctal) {
    EXPECT_EQ(decodeExit(resultsOf(R"(*stopped,reason="exited",exit-code="012")"))->exitCode, 10);
    EXPECT_EQ(decodeExit(resultsOf(R"(*stopped,reason="exited-signalled",signal-name="SIGSEGV")"))->exitCode, 139);
}

TEST(Decoders, DemangleTheLongNamesThatCudaGdbLeavesMangled) {
    std::string mangled = "_Z4gemmI";
    std::string readable = "gemm<";
    for (int index = 1000; index < 1300; ++index) {
        mangled += concat("Li", index, "E");
        readable += concat(index, index < 1299 ? ", " : ">");
    }
    mangled += "Evf";
    EXPECT_EQ(decodeFrame({.items = {{.name = "func", .text = mangled}}}).function, readable);
    EXPECT_EQ(decodeKernel({.items = {{.name = "invocation", .text = mangled + "()"}}}).name, readable);
}

TEST(Decoders, KernelNameIsCutFromTheMiInsideItsInvocation) {
    const auto nameOf = [](const std::string& invocation) {
        return decodeKernel({.items = {{.name = "invocation", .text = invocation}}}).name;
    };
    EXPECT_EQ(nameOf(R"(child(,args=[{name="out",value="0x7ffdd3e00000"}]))"), "child");
    EXPECT_EQ(nameOf("parent()"), "parent");
    for (const char* whole : {"fill<(int)4>", "(anonymous namespace)::tickets", "main::{lambda(int)#1}"})
        EXPECT_EQ(withoutParameters(whole), whole);
    EXPECT_EQ(withoutParameters("fill<(int)4>(float*, void (*)(int))"), "fill<(int)4>");
    EXPECT_EQ(decodeLaunch("[Launch of CUDA Kernel 3 (fill<int><<<(1,1,1),(64,1,1)>>>) on Device 0, level 0]\n")->name,
              "fill<int>");
}

TEST(Decoders, NullPointerIsNotNamedAfterAFunction) {
    EXPECT_EQ(cudagdb::decodeValue(R"({p = 0x0 <add<int>(int*)>, s = "\" 0x0 <a>", f = 0x10 <main>})").text,
              R"({p = 0x0, s = "\" 0x0 <a>", f = 0x10 <main>})");
}

TEST(Decoders, AddressSpacesLeaveTheType) {
    const auto pointer = decodeType("const @generic float * @parameter");
    EXPECT_EQ(pointer.type, "const float *");
    EXPECT_EQ(pointer.space, "parameter");
    EXPECT_EQ(decodeType("@shared float [256]").space, "shared");
    EXPECT_EQ(decodeType("@generic float *").space, "");
}

TEST(Binding, StubsAndUnrelocatedAddressesAreStillWaiting) {
    EXPECT_EQ(
        stateOf(R"mi(=breakpoint-modified,bkpt={number="1",enabled="y",addr="<MULTIPLE>",locations=[{number="1.1",)mi"
                R"mi(enabled="n",addr="0x000055555555d280",func="scale(int*)",line="13"}]})mi"),
        BindState::Waiting);
    EXPECT_EQ(
        stateOf(
            R"mi(=breakpoint-modified,bkpt={number="1",enabled="y",addr="0x0000000000000090",func="unused(int*)",line="11"})mi"),
        BindState::Waiting);
    EXPECT_EQ(
        stateOf(
            R"mi(=breakpoint-modified,bkpt={number="1",enabled="y",addr="<PENDING>",pending="silent_launch.cu:11"})mi"),
        BindState::Waiting);
    EXPECT_EQ(
        stateOf(
            R"mi(=breakpoint-modified,bkpt={number="1",enabled="y",addr="0x00007ffddb7ae490",func="scale(int*)",line="11"})mi"),
        BindState::Bound);
}

TEST(Decoders, SymbolSaysWhoseCodeOrDataAnAddressIs) {
    const auto device = decodeSymbol("child(int*) + 160 in section .text._Z5childPi of /tmp/a of b/elf.1.2.o.GTgRy0\n");
    EXPECT_EQ(device.name, "child(int*)");
    EXPECT_EQ(device.offset, 160U);
    EXPECT_EQ(device.deviceFunction(), "_Z5childPi");
    EXPECT_EQ(device.file, "/tmp/a of b/elf.1.2.o.GTgRy0");
    EXPECT_FALSE(device.isHostCode());

    const auto host = decodeSymbol("main + 12 in section .text of /tmp/cases/big_grid\n");
    EXPECT_TRUE(host.isHostCode());
    EXPECT_EQ(host.deviceFunction(), "");

    const auto data = decodeSymbol("space::tickets in section .bss\n");
    EXPECT_EQ(data.name, "space::tickets");
    EXPECT_EQ(data.section, ".bss");
    EXPECT_EQ(data.file, "");
    EXPECT_EQ(decodeSymbol("No symbol matches &totals.\n").section, "");
}

TEST(ConsoleRules, RefuseOnlyWhatWouldHangOrCrash) {
    for (const char* refused : {"attach 12", "at 12", "commands", "define x", "python", "r", "start", "q", "p 1\nkill",
                                "if(i==3)", "while(1)", "r>out", "!"})
        EXPECT_FALSE(cudagdb::checkConsoleCommand(refused)) << refused;
    for (const char* allowed : {"python print(1)", "p i", "info cuda warps", "f 1", "d 2", "c", "s", "finish",
                                "shell ls", "t 2", "!ls", "p/x i", "print(1)"})
        EXPECT_TRUE(cudagdb::checkConsoleCommand(allowed)) << allowed;
}

} // namespace warpglass::cudagdb
