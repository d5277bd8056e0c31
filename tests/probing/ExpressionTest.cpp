#include "base/Text.h"
#include "client/Strings.h"
#include "expr/Checker.h"
#include "probes/SiteScope.h"
#include "probing/Generator.h"
#include "probing/ProbeRun.h"
#include "probing/SimulatedThread.h"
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

/// Evaluates the expressions with the other back end in each thread, whenever a warp stops at the probe `watching`.
class Watches {
public:
    Watches(ProbeRun& run, const std::string& text, const probes::Place& place, const Texts& expressions)
        : m_ptx(required(probes::readPtx(text))), m_dwarf(required(probes::Dwarf::read(m_ptx))),
          m_names(m_dwarf, probes::sourceFilesOf(m_ptx)), m_site(probes::findSites(m_ptx, m_dwarf, place).at(0)),
          m_scope(m_ptx, m_names, m_site), m_values(expressions.size()) {
        run.atStop = [this, &run, &expressions] {
            for (std::size_t index = 0; run.stops.back().hit.probe == watching && index < expressions.size(); ++index) {
                const auto term = required(expr::check(expressions[index], m_scope, expr::Use::Scalar)).object.value;
                for (const auto& lane : run.stops.back().trap.lanes) {
                    SimulatedThread thread(run.gpu, lane);
                    m_values[index].push_back(expr::Evaluator(thread).numberOf(term));
                }
            }
        };
    }

    static constexpr ProbeId watching{9999};
    const Result<std::uint64_t>& valueOf(std::size_t expression, std::size_t thread) const {
        return m_values[expression].at(thread);
    }

private:
    probes::Ptx m_ptx;
    probes::Dwarf m_dwarf;
    probes::ModuleNames m_names;
    probes::Site m_site;
    probes::SiteScope m_scope;
    std::vector<std::vector<Result<std::uint64_t>>> m_values;
};

bool areSame(const NumberType& type, std::uint64_t first, std::uint64_t second) {
    const auto text = [&](const std::uint64_t& bits) { return numberText(type, reinterpret_cast<const char*>(&bits)); };
    return std::memcmp(&first, &second, type.size) == 0 || (text(first) == "nan" && text(second) == "nan");
}

/// Each expression is a condition, a capture and a watch, and is also compiled into the kernel by nvcc.
void expectSameAsNvcc(const Texts& expressions, const std::string& architecture = "sm_90") {
    const auto place = marked(mixedTypes, "probe");
    const auto idOf = [](std::size_t index, std::size_t kind) {
        return ProbeId{static_cast<std::uint32_t>(2 * index + kind)};
    };
    std::string definition = "#define EXPRESSIONS";
    std::vector<Probe> all{{Watches::watching, place}};
    for (std::size_t index = 0; index < expressions.size(); ++index) {
        definition += concat(" CHECK(", index, ", ", expressions[index], ")");
        all.push_back({idOf(index, 1), place, expressions[index]});
        all.push_back({idOf(index, 2), place, "", probes::Capture{{expressions[index]}, threads}});
    }
    const auto header = writeFile(freshFolder() + "/expressions.h", QByteArray::fromStdString(definition + "\n"));
    const auto ptx =
        compiled(mixedTypes, {"-G", "-w", "-arch=" + architecture, "-ptx", "-include", header.toStdString()});
    ProbeRun run(ptx, all);
    const Watches watches(run, ptx, place, expressions);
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
            ASSERT_TRUE(areSame(type, bits, expected.bits))
                << bits << " for " << expected.bits << " in thread " << thread;
            const auto& watched = watches.valueOf(index, thread);
            ASSERT_TRUE(watched) << watched.error().message;
            ASSERT_TRUE(areSame(type, *watched, expected.bits))
                << "watched " << *watched << " for " << expected.bits << " in thread " << thread;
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

TEST(ProbeExpressions, CoverEverydayCppAsNvccDoes) {
    expectSameAsNvcc({"m.rows * m.stride + m.mark",
                      "m.Extent::rows",
                      "m(3, id % 8)",
                      "&m(1, 2) - integers",
                      "m[id / 8][id % 8]",
                      "m[1].length",
                      "m.moment(3)",
                      "scaled(id)",
                      "AT(id + 1, 2) * kRows",
                      "Halved<WIDTH + 1>::value",
                      "packed.odd",
                      "wholeCell.at(id)",
                      "realCell.at(id)",
                      "((const Leap*)step)->height",
                      "static_cast<const Strided&>(m).stride",
                      "step == &leap",
                      "&alias == &p",
                      "spare[id]",
                      "sizeof(m) + sizeof(Particle) + sizeof(half)",
                      "h",
                      "h * third + h",
                      "-h",
                      "h < third",
                      "b * b",
                      "__float2bfloat16(f)",
                      "(half)d",
                      "float(e4) + float(e5)",
                      "(pair + pair).y",
                      "pair == pair",
                      "__low2float(pair)",
                      "__half_as_ushort(h)",
                      "__float_as_int(f)",
                      "__float2int_rd(small)",
                      "min(i, 7) + max(u, 9u)",
                      "fmaf(f, gain, small)",
                      "roundf(small * 0.4f)",
                      "copysignf(gain, f)",
                      "truncf(small)",
                      "__umulhi(u, u)",
                      "__mulhi(i, -77777)",
                      "__clzll(big) + __ffsll(huge)",
                      "signbit(f) != 0"});
}

TEST(ProbeExpressions, MemberOfADerivedClassIsReadOnlyInObjectsOfThatClass) {
    ProbeRun run(debugPtx(mixedTypes),
                 {{firstProbe, marked(mixedTypes, "probe"), "step->height == 3 || sizeof(spare) != 128"}});
    launchMix(run, 0);
    EXPECT_THAT(run.lanes(), testing::ElementsAre(1U << 3U));
    EXPECT_THAT(refusalOf(debugPtx(mixedTypes),
                          {firstProbe, marked(mixedTypes, "probe"), "", probes::Capture{{"step->height"}, threads}}),
                HasSubstr("may have no value"));
}

TEST(ProbeExpressions, CaptureTakesAPairOrAStructAsItsNumbers) {
    const auto place = marked(mixedTypes, "probe");
    const Texts expressions{"pair * pair", "h * h", "packed", "i", "p.position", "small"};
    ProbeRun run(debugPtx(mixedTypes), {{firstProbe, place, "", probes::Capture{expressions, 1000, false, true}}});
    launchMix(run, 0);
    EXPECT_THAT(run.placement().names,
                testing::ElementsAre("(pair * pair).x", "(pair * pair).y", "h * h", "packed.pad", "packed.odd", "i",
                                     "p.position[0]", "p.position[1]", "p.position[2]", "small"));
    EXPECT_EQ(run.column<std::uint16_t>(0, threads), run.column<std::uint16_t>(2, threads));
    EXPECT_THAT(run.column<char>(3, threads), testing::Each(1));
    EXPECT_EQ(run.column<int>(4, threads), run.column<int>(5, threads));
    EXPECT_EQ(run.column<float>(7, threads), run.column<float>(9, threads));
    EXPECT_EQ(run.column<float>(9, threads).back(), 18.75F);

    const ProbeRun wide(debugPtx(mixedTypes), {{firstProbe, place, "", probes::Capture{{"table"}, 1600, false, true}}});
    EXPECT_EQ(wide.placement().room, 100U) << "128 bytes a thread, where the guess assumed 8";
    EXPECT_THAT(refusalOf(debugPtx(mixedTypes), {firstProbe, place, "", probes::Capture{{"integers,33"}, threads}}),
                HasSubstr("from 1 to 32 numbers"));
}

TEST(ProbeExpressions, FindVariablesInPtxForLaterGpus) {
    // For these GPUs nvcc puts off some variables, such as `u`, until they are needed, which is after the probe.
    expectSameAsNvcc({"big < id", "big * bias", "f * gain + d", "p.mass + m.rows", "h * third", "m(1, id % 8)",
                      "table[id / 8][id % 8]"},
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
                                                     {"sum > 1", "“sum” has no value here"},
                                                     {"i = 3", "To compare, write =="},
                                                     {"i++", "“++”"},
                                                     {"expf(f)", "could differ from the GPU's"},
                                                     {"m.grow()", "it writes to memory"},
                                                     {"m.countUpTo(3)", "has a loop"},
                                                     {"step->kind()", "may be virtual"},
                                                     {"m(1)", "takes such arguments"},
                                                     {"p", "Name one of its members"},
                                                     {"p.colour", "no member “colour”"},
                                                     {"f % 2", "“%” does not apply"},
                                                     {"*i", "Only a pointer"},
                                                     {"&i", "in a register"},
                                                     {"threadIdx.w", "no member “w”"},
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
    EXPECT_NE(shapeOf("m.moment(2) > 1"), shapeOf("m.moment(3) > 1")) << "the loop is unrolled";
}

} // namespace warpglass::test
