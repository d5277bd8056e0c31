#include "base/Text.h"
#include "client/Strings.h"
#include "probing/Generator.h"
#include "probing/ProbeRun.h"
#include "support/Environment.h"

#include <gmock/gmock.h>

#include <bit>
#include <cmath>
#include <random>

namespace warpglass::test {
namespace {

using probes::Probe;
using probes::ProbeId;
using testing::HasSubstr;
using Texts = std::vector<std::string>;

const std::string mixedTypes = "tests/programs/mixed_types.cu";
constexpr std::size_t threads = 32;

struct Outcome {
    std::uint64_t bits, size, truth;
};

std::vector<Outcome> launchMix(ProbeRun& run, std::size_t expressions) {
    std::mt19937_64 random(1);
    std::vector<std::uint64_t> integers{0, 1, ~0ULL, 1ULL << 63U, 56, 1ULL << 34U};
    std::vector<double> reals{0.0, -0.0, NAN, INFINITY, -INFINITY, 0.5, 1e300, 7};
    while (integers.size() < threads)
        integers.push_back(random());
    while (reals.size() < threads)
        reals.push_back(static_cast<double>(random() % 4000) / 7 - 250);
    const auto outcomes = run.gpu.allocate(std::vector<Outcome>(threads * expressions));
    run.gpu.launch(
        "mix", {2, 1, 1}, {8, 2, 1},
        {run.gpu.allocate(integers), run.gpu.allocate(reals), outcomes, 0xfffd, std::bit_cast<std::uint32_t>(2.5F)});
    return run.gpu.read<Outcome>(outcomes, threads * expressions);
}

/// Each expression goes in as a condition and as a capture, and is also compiled into the kernel by nvcc.
void expectSameAsNvcc(const Texts& expressions, const std::string& architecture = "sm_90") {
    const auto place = marked(mixedTypes, "probe");
    const auto idOf = [](std::size_t index, std::size_t kind) {
        return ProbeId{static_cast<std::uint32_t>(2 * index + kind)};
    };
    std::string definition = "#define EXPRESSIONS";
    std::vector<Probe> all;
    for (std::size_t index = 0; index < expressions.size(); ++index) {
        definition += concat(" CHECK(", index, ", ", expressions[index], ")");
        all.push_back({idOf(index, 1), place, expressions[index]});
        all.push_back({idOf(index, 2), place, "", probes::Capture{{expressions[index]}, threads}});
    }
    const auto header = writeFile(freshFolder() + "/expressions.h", QByteArray::fromStdString(definition + "\n"));
    ProbeRun run(compiled(mixedTypes, {"-G", "-w", "-arch=" + architecture, "-ptx", "-include", header.toStdString()}),
                 all);
    const auto outcomes = launchMix(run, expressions.size());

    for (std::size_t index = 0; index < expressions.size(); ++index) {
        SCOPED_TRACE(expressions[index]);
        const auto type = run.placement(idOf(index, 2)).columns.at(0);
        ASSERT_EQ(type.size, outcomes[index * threads].size);
        const auto bytes = run.column<char>(0, threads * type.size, idOf(index, 2));
        std::uint32_t matched = 0;
        for (const auto& [trap, hit] : run.stops)
            matched |= hit.probe == idOf(index, 1) ? hit.lanes << 16 * hit.block.x : 0;
        for (std::size_t thread = 0; thread < threads; ++thread) {
            const auto& expected = outcomes[index * threads + thread];
            std::uint64_t bits = 0;
            std::memcpy(&bits, &bytes[thread * type.size], type.size);
            const auto isNan = [&](std::uint64_t value) {
                return type.kind == probes::Type::Kind::Float &&
                       (type.size == 8 ? std::isnan(std::bit_cast<double>(value))
                                       : std::isnan(std::bit_cast<float>(static_cast<std::uint32_t>(value))));
            };
            ASSERT_TRUE(bits == expected.bits || (isNan(bits) && isNan(expected.bits)))
                << bits << " for " << expected.bits << " in thread " << thread;
            ASSERT_EQ(matched >> thread & 1U, expected.truth) << "in thread " << thread;
        }
    }
}

const Texts handPicked{"i < u",
                       "c < uc",
                       "s * us",
                       "big < u",
                       "-1 < 0u",
                       "-2147483648",
                       "0xffffffff + 1",
                       "010 + 0b11 + 1'000",
                       "uc << 24 >> 28",
                       "1 + 2 * 3 - 8 / 2 % 3 << 1 | 4 & 5 ^ 6",
                       "id < 3 == id > 1 || id == 9 && !flag",
                       "id < 4 ? 1 : id < 9 ? 2.5f : 3",
                       "(int)small",
                       "(unsigned char)(small + 20)",
                       "(long)(small * 1e12)",
                       "(float)huge",
                       "(float)d",
                       "f == 0.5",
                       "0x1.8p1f",
                       "abs(c)",
                       "abs(big)",
                       "fabs(d)",
                       "fabsf(i)",
                       "isfinite(f)",
                       "std::isnan(d)",
                       "p.flags - 200 < 0",
                       "flag ? c : c",
                       "colour == Blue",
                       "level == Level::High",
                       "(int)level",
                       "limits::ceiling - id",
                       "table[id / 8][id % 8]",
                       "warpSize * gridDim.x + blockDim.y",
                       "p.next && p.next->mass > 9",
                       "!p.next || (*p.next).mass < 9",
                       "p.next != nullptr ? p.next->mass : -1",
                       "cursor - integers",
                       "cursor > integers + 5",
                       "(cursor - id)[3]",
                       "*(1 + integers)",
                       "*(const unsigned char*)cursor",
                       "*&p.mass",
                       "&p.position[2] - p.position"};

} // namespace

TEST(ProbeExpressions, FollowCsRulesAsNvccDoes) {
    expectSameAsNvcc(handPicked);
}

TEST(ProbeExpressions, FindVariablesInPtxForLaterGpus) {
    // Not `i` and `s`: for these GPUs nvcc puts them off until they are needed, and has no record of them.
    expectSameAsNvcc({"c < uc", "big < u", "us * bias", "f * gain + d", "level == Level::High", "alias.mass",
                      "cursor[0]", "table[id / 8][id % 8]"},
                     "sm_100");
}

TEST(ProbeExpressions, GeneratedOnesMatchNvccInEveryThread) {
    Generator generator(static_cast<unsigned>(qEnvironmentVariableIntValue("WARPGLASS_SEED")));
    Texts expressions;
    for (int index = 0; index < 120; ++index)
        expressions.push_back(generator.any(1 + index % 3));
    expectSameAsNvcc(expressions);
}

TEST(ProbeExpressions, BadPointerFaultsInTheProbesOwnLines) {
    ProbeRun run(debugPtx(mixedTypes), {{firstProbe, marked(mixedTypes, "probe"), "p.next->mass > 9"}});
    try {
        launchMix(run, 0);
        FAIL() << "thread 0 has no next particle";
    } catch (const simulator::Fault& fault) {
        EXPECT_THAT(fault.what(), HasSubstr("bad address"));
        EXPECT_GT(fault.line, run.placement().sites.at(0).first);
        EXPECT_LT(fault.line, run.placement().sites.at(0).last);
    }
}

TEST(ProbeExpressions, WhatIsNotCoveredIsRefusedWithItsReason) {
    const auto ptx = debugPtx(mixedTypes);
    const std::map<std::string, std::string> reasons{{"nothing > 1", "no “nothing” at line"},
                                                     {"sum > 1", "no “sum”"},
                                                     {"i = 3", "“= 3”"},
                                                     {"i++", "“++”"},
                                                     {"sqrt(f)", "cannot call “sqrt”"},
                                                     {"p", "member of a struct"},
                                                     {"p.colour", "no member “colour”"},
                                                     {"f % 2", "“%” does not apply"},
                                                     {"*i", "Only a pointer"},
                                                     {"&i", "in a register"},
                                                     {"threadIdx.w", "only x, y and z"},
                                                     {"(float)cursor", "cannot be converted"},
                                                     {"i >", "ends too soon"},
                                                     {"09", "“09” is not a number"},
                                                     {"99999999999999999999", "is not a number"},
                                                     {"1; brkpt", "“; brkpt”"},
                                                     {std::string(9000, '(') + "1", "more than 500 parts"}};
    for (const auto& [condition, reason] : reasons)
        EXPECT_THAT(refusalOf(ptx, {firstProbe, marked(mixedTypes, "probe"), condition}), HasSubstr(reason))
            << condition;
}

TEST(ProbeExpressions, OnlyTheValuesOfLiteralsCanChangeWithoutARebuild) {
    const auto shapeOf = [](const char* condition) {
        return required(probes::literalsOf({.condition = condition})).shape;
    };
    EXPECT_EQ(shapeOf("i == 5 && f > 1.5f"), shapeOf("(i==-70) && f>-2e3f"));
    for (const auto* other : {"i != 5", "u == 5", "i == 5u", "i == 5.0", "i == 5000000000", "(char)i == 5"})
        EXPECT_NE(shapeOf("i == 5"), shapeOf(other)) << other;
}

} // namespace warpglass::test
