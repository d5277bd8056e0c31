// Code as nvcc writes it for GPUs other than the one that the dumps come from.
#include "base/Text.h"
#include "binary/Program.h"
#include "client/Strings.h"
#include "engines/cudagdb/Toolkit.h"
#include "explain/Access.h"
#include "probing/ProbeRun.h"
#include "support/CliReport.h"

#include <gmock/gmock.h>

namespace warpglass::test {
namespace {

std::vector<explain::Listing> disassembled(const std::string& cubin) {
    const auto file = writeFile(freshFolder() + "/module.cubin", QByteArray::fromStdString(cubin));
    const auto tool = platform::findOnPath("cuobjdump", cudagdb::toolSearchPath(cudagdb::findCudaGdbs("")->front()));
    const auto path = "PATH=" + tool.value().parent_path().string();
    const auto text = outputOf("env", {qt(path), "cuobjdump", "-sass", file}).toStdString();
    std::vector<std::vector<Instruction>> functions;
    for (const auto line : split(text, '\n')) {
        if (contains(line, "Function :"))
            functions.emplace_back();
        else if (const auto instruction = between(line, "*/", ";"))
            functions.back().push_back({parseHex(*between(line, "/*", "*/")).value(), std::string(*instruction)});
    }
    std::vector<explain::Listing> listings;
    std::ranges::transform(functions, std::back_inserter(listings), explain::parseSass);
    return listings;
}

/// A warp runs on for a few instructions after its fault.
std::uint64_t pcAfterFaultAt(const explain::Listing& listing, const explain::Sass& faulted) {
    const auto* now = &faulted;
    while (now < &listing.back() && now - &faulted < 4 && !now->mayLeave())
        ++now;
    return now->address;
}

/// The address of the last access, once the warp has run past it. The arguments begin at 0x160 with one pointer.
std::uint64_t addressIn(std::initializer_list<const char*> texts, const explain::Registers& registers) {
    std::vector<Instruction> function;
    for (const char* text : texts)
        function.push_back({instructionSize * function.size(), text});
    function.push_back({instructionSize * function.size(), "EXIT"});
    const auto readArgument = [](unsigned /*bank*/, unsigned offset) {
        return std::map<unsigned, std::optional<std::uint32_t>>{{0x160, 0xffffff00}, {0x164, 0x7f00}}[offset];
    };
    const auto end = function.back().address;
    const auto access =
        explain::accessAt(explain::parseSass(function), end - instructionSize, end, readArgument).value();
    return access.low && access.high ? access.high(registers) << 32U | access.low(registers) : 0;
}

} // namespace

TEST(Architectures, AddressIsComputedFromSixtyFourBitMovesAndAdditions) {
    EXPECT_EQ(addressIn({"MOV R4, 0x0", "LDC.64 R4, c[0x0][R4+0x160]", "MOV.64 R2, R4", "IADD.64 R2, R2, R8",
                         "IADD.64 R2, R2, -0x4", "MOV.64 R2, R2", "LD.E.128 R2, desc[UR4][R2.64]"},
                        {{"R8", 0x200}, {"R9", 1}}),
              0x7f02000000fcU);
    EXPECT_EQ(addressIn({"IADD3 R2, P0, PT, R6, 0x200, RZ", "IADD3.X R3, PT, PT, R7, RZ, RZ, P0, !PT",
                         "ISETP.NE.AND P0, PT, R6, RZ, PT", "LDG.E.64 R2, desc[UR4][R2.64]"},
                        {{"R6", 0xffffff00}, {"R7", 0x7f00}}),
              0x7f0100000100U);
}

TEST(Architectures, AddressIsComputedFromKernelArgumentsAndCoordinates) {
    EXPECT_EQ(addressIn({"S2R R2, SR_TID.X", "HFMA2.MMA R3, -RZ, RZ, 0, 2.384185791015625e-07",
                         "IMAD.WIDE R2, R2, R3, c[0x0][0x160]", "LDG.E R2, [R2.64]"},
                        {{"SR_TID.X", 0x41}, {"R3", 0x7f01}}),
              0x7f0100000004U);
    EXPECT_EQ(addressIn({"LEA R2, P0, R6, c[0x0][0x160], 0x3", "IMAD.X R3, RZ, RZ, c[0x0][0x164], P0",
                         "LDG.E.64 R2, [R2.64+0x8]"},
                        {{"R6", 0x40}, {"P0", 1}}),
              0x7f0100000108U);
    EXPECT_EQ(addressIn({"IMAD.WIDE R2, R6, 0x4, c[0x0][0x168]", "LDG.E R2, [R2.64]"}, {{"R6", 1}}), 0U);
}

TEST(Architectures, OverwrittenAddressInADumpIsComputedFromTheKernelsArgument) {
    const auto report = reportOf({"core", sampleDump("deep_inlines")});
    ASSERT_EQ(codesIn(report), Words{"null-pointer"});
    EXPECT_THAT(report["findings"][0]["message"], testing::HasSubstr("Its address is 0x0."));
}

TEST(Architectures, GuardedWriteCountsOnlyInItsLanes) {
    for (const std::uint32_t guard : {0, 1}) {
        EXPECT_EQ(addressIn({"MOV R3, R7", "@!P0 MOV R3, RZ", "LD.E R3, [R2.64]"},
                            {{"P0", guard}, {"R2", 0x10}, {"R7", 0x7f00}}),
                  guard != 0 ? 0x7f0000000010U : 0x10U);
    }
}

TEST(Architectures, CodeBeforeACalledFunctionIsNotTakenForItsPast) {
    EXPECT_EQ(addressIn({"MOV R2, 0x10", "EXIT", "LDG.E R2, [R2.64]"}, {{"R3", 0x7f00}}), 0U);
    EXPECT_EQ(addressIn({"MOV R2, 0x10", "@P0 EXIT", "LDG.E R2, [R2.64]"}, {{"R3", 0x7f00}}), 0x7f0000000010U);
}

TEST(Architectures, NineInTenAddressesAreRecoveredOnEach) {
    for (const std::string architecture : {"sm_86", "sm_120"}) {
        int accesses = 0;
        int recovered = 0;
        for (const auto* level : {"-G", "-lineinfo"}) {
            for (const auto& listing :
                 disassembled(compiled("tests/programs/probe_places.cu", {level, "-cubin", "-arch=" + architecture}))) {
                for (const auto& sass : listing) {
                    const auto access = explain::accessAt(listing, sass.address, pcAfterFaultAt(listing, sass),
                                                          [](unsigned, unsigned) { return 1U; });
                    accesses += access && sass.has("E") ? 1 : 0;
                    recovered += access && sass.has("E") && access->low && access->high ? 1 : 0;
                }
            }
        }
        EXPECT_GT(accesses, 20) << architecture;
        EXPECT_GE(recovered * 10, accesses * 9) << architecture << ": " << recovered << " of " << accesses;
    }
}

TEST(Architectures, ToolkitIsReadFromACubinWithoutANote) {
    // ptxas 12.4 has assembled this from an empty kernel for sm_80.
    EXPECT_EQ(binary::toolkitOf(readFile("tests/data/empty_kernel_12.4.cubin").toStdString()), (Release{12, 4}));
    const auto nvcc = platform::findOnPath("nvcc", cudagdb::toolSearchPath({})).value();
    const auto version = outputOf(qt(nvcc.string()), {"--version"}).toStdString();
    EXPECT_EQ(binary::toolkitOf(compiled("samples/cut_pointer.cu", {"-cubin", "-arch=sm_80"})),
              parseRelease(between(version, "release ", ",").value()));
}

} // namespace warpglass::test
