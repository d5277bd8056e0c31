#include "base/Text.h"
#include "client/export/NumberExport.h"
#include "model/Expression.h"
#include "model/MachineCode.h"
#include "model/ShortNames.h"
#include "models/ArrayTable.h"
#include "models/ArrayViews.h"
#include "models/LineNotes.h"
#include "models/MemoryModel.h"
#include "support/Environment.h"
#include "support/Window.h"

#include <QAbstractItemModelTester>
#include <gmock/gmock.h>

namespace warpglass::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

ElementType typeNamed(std::string_view name) {
    return parseElementType(name).value();
}

std::string encoded(std::string_view type, const std::vector<std::string>& texts) {
    std::string bytes;
    for (const auto& text : texts)
        bytes += *encodeElement(typeNamed(type), text);
    return bytes;
}

/// Two rows of three shorts with a fourth between them, of which the fifth could not be read.
client::ArrayData pitchedShorts() {
    const auto shape = client::shapeOf({.type = "short"}, {.shape = "2x3", .pitch = "8"});
    return {*shape, {{MemoryPlace{}, {{11, 1}}}, encoded("short", {"1", "2", "3", "99", "4", "5", "-6"})}};
}

} // namespace

TEST(Numbers, TypesGoByTheirNamesInCAndCuda) {
    for (const auto& type : usualElementTypes())
        EXPECT_EQ(parseElementType(nameOf(type)), type) << nameOf(type);
    for (const auto& [written, name] : {std::pair("const unsigned long long", "uint64_t"),
                                        {"__half2", "half2"},
                                        {"__nv_bfloat162", "bfloat162"},
                                        {"dim3", "uint3"},
                                        {"double4_32a", "double4"},
                                        {"std::size_t", "uint64_t"}})
        EXPECT_EQ(nameOf(typeNamed(written)), name);
    for (const char* other : {"", "Picture", "float5", "4", "long double"})
        EXPECT_FALSE(parseElementType(other)) << other;
}

TEST(Numbers, EveryHalfAndBfloatSurvivesItsText) {
    for (const auto& type : {typeNamed("half"), typeNamed("bfloat16")}) {
        for (unsigned bits = 0; bits <= 0xffff; ++bits) {
            const std::string bytes{static_cast<char>(bits % 256), static_cast<char>(bits / 256)};
            if (const auto text = elementText(type, bytes.data()); text != "nan") {
                ASSERT_EQ(*encodeElement(type, text), bytes) << text;
            }
        }
    }
    EXPECT_EQ(elementText(typeNamed("half2"), "\x00\x3e\xff\x7b"), "(1.5, 65504)");
    EXPECT_EQ(elementText(typeNamed("half"), encoded("half", {"0.1"}).data()), "0.1");
    EXPECT_EQ(encoded("half", {"2049", "2051", "65520"}), std::string("\x00\x68\x02\x68\x00\x7c", 6));
    EXPECT_EQ(encoded("bfloat16", {"-2.5"}), "\x20\xc0");
}

TEST(Numbers, WhatATypeCannotHoldIsRefused) {
    for (const auto& [type, text] : {std::pair("uint8_t", "256"),
                                     {"uint8_t", "-1"},
                                     {"int", "1.5"},
                                     {"float", "1,5"},
                                     {"float", ""},
                                     {"bool", "2"},
                                     {"float2", "1"},
                                     {"short", "0x10000"}})
        EXPECT_FALSE(encodeElement(typeNamed(type), text)) << type << ' ' << text;
    EXPECT_EQ(encoded("char2", {"(0xff, 65)"}), "\xff"
                                                "A");
}

TEST(Arrays, ShapeComesFromTheTypeUnlessItIsGiven) {
    const MemoryPlace matrix{.type = "float", .extents = {2, 3, 8}};
    EXPECT_EQ(*client::shapeOf(matrix, {}), (client::ArrayShape{typeNamed("float"), 6, 8, 32, false, {2}}));
    EXPECT_EQ(client::shapeOf(matrix, {typeNamed("float4")})->columns, 2U);
    EXPECT_TRUE(client::shapeOf({.type = "int"}, {})->isGuessed);
    EXPECT_EQ(client::shapeOf(matrix, {.shape = " 3 × 5"})->bytesSpanned(), 60U);
    for (const char* shape : {"0", "3x", "1x1x1x1x1x1x1x2x3", "-4", "many", "4000000000x4000000000"})
        EXPECT_FALSE(client::shapeOf(matrix, {.shape = shape})) << shape;
    EXPECT_THAT(client::shapeOf(matrix, {.pitch = "31"}).error().message, HasSubstr("at least 32"));
    EXPECT_THAT(client::shapeOf({.type = "Picture"}, {}).error().message, HasSubstr("Choose a type"));
}

TEST(Arrays, PaddingAndUnreadElementsReachNoFigureAndNoFile) {
    const auto array = std::make_shared<const client::ArrayData>(pitchedShorts());
    const ui::ArrayViews views(array, 0, true);
    EXPECT_EQ(views.map()->summary().present, 5U);
    EXPECT_EQ(views.spreadOf(0, 6).greatest, 4);
    EXPECT_EQ(views.picture().pixel(2, 1), qRgb(0, 0, 0));
    EXPECT_EQ(qAlpha(views.picture().pixel(1, 1)), 0);

    const auto path = freshFolder() + "/array";
    ASSERT_TRUE(client::exportCsv(*array, path));
    EXPECT_EQ(readFile(path), "1,2,3\r\n4,,-6\r\n");
    ASSERT_TRUE(client::exportNpy(*array, path));
    EXPECT_THAT(readFile(path).toStdString(), HasSubstr("'descr': '<i2', 'fortran_order': False, 'shape': (2, 3)"));
    EXPECT_EQ(readFile(path).toStdString().substr(128), encoded("short", {"1", "2", "3", "4", "-32768", "-6"}));

    ui::ArrayTable table;
    const QAbstractItemModelTester tester(&table, QAbstractItemModelTester::FailureReportingMode::Fatal);
    table.setArray(array);
    EXPECT_EQ(table.reveal(4).data(), "??");
}

TEST(Arrays, BfloatsAreWidenedForNumPy) {
    const client::ArrayData array({typeNamed("bfloat162"), 1, 1, 4},
                                  {{MemoryPlace{}}, encoded("bfloat16", {"1.5", "-3"})});
    const auto path = freshFolder() + "/array.npy";
    ASSERT_TRUE(client::exportNpy(array, path));
    EXPECT_THAT(readFile(path).toStdString(), HasSubstr("'<f4', 'fortran_order': False, 'shape': (1, 2)"));
    EXPECT_EQ(readFile(path).toStdString().substr(128), encoded("float", {"1.5", "-3"}));
}

TEST(MemoryPage, MarksWhatChangedInTheSameMemoryOnly) {
    ui::MemoryModel model;
    const QAbstractItemModelTester tester(&model, QAbstractItemModelTester::FailureReportingMode::Fatal);
    model.setLayout(typeNamed("int"), 2);
    const auto show = [&](const char* second, const char* owner, unsigned revision) {
        model.setPage({{{MemoryPlace{MemorySpace::Shared, 0x400, "&tile[0]", "int"}, {{9, 3}}},
                        encoded("int", {"1", second, "0"})},
                       0,
                       owner,
                       revision});
        return looksChanged(model.index(0, 1));
    };
    EXPECT_FALSE(show("2", "block 0", 1));
    EXPECT_TRUE(show("3", "block 0", 2));
    EXPECT_FALSE(looksChanged(model.index(0, 0)));
    EXPECT_FALSE(show("4", "block 1", 2));
    EXPECT_EQ(model.index(1, 0).data(), "??");
    EXPECT_EQ(model.expressionOf(model.index(0, 1)), "tile[1]");
}

TEST(Names, LongTemplatesLoseTheirInnermostArgumentsFirst) {
    EXPECT_EQ(shortened("triple[abi:v1][abi:" + std::string(50, 'w') + "]"), "triple");
    EXPECT_EQ(shortened("scale<float, 4>"), "scale<float, 4>");
    EXPECT_EQ(shortened("rms(at::Tensor const&)::{lambda()#1}::operator()() const::{lambda(int)#4}::operator()"),
              "rms::[lambda]::[lambda]");
    EXPECT_EQ(shortened("apply<main::{lambda(int)#1}>"), "apply<main::[lambda]>");
    EXPECT_EQ(shortened("std::vector<float4, std::allocator<float4> >"), "std::vector<float4>");
    EXPECT_EQ(shortened("thrust::THRUST_300001_SM_900_NS::device_vector<float, "
                        "thrust::THRUST_300001_SM_900_NS::device_allocator<float> >"),
              "thrust::device_vector<float>");
    EXPECT_EQ(shortened("reduce<Policy<Tuning<float, 128, 4, Vectorised>, true>, plus<float>>::operator<"),
              "reduce<Policy<…>, plus<…>>::operator<");
}

TEST(Expressions, NamesAndSubscriptsAreFoundWhereTheyStand) {
    EXPECT_THAT(scopedNamesIn("a::b + c.d * ::e - $pc + p->q"), ElementsAre("a::b", "c", "::e", "p"));
    EXPECT_THAT(subscriptedIn("2 * a.b[1][v[k]] + (*p)[0]"), ElementsAre("a.b", "a.b[1]", "v", "(*p)"));
    EXPECT_THAT(membersIn("2 * a.b[1].c->d + (*p).q"), ElementsAre("a.b", "a.b[1].c->d", "(*p).q"));
}

TEST(LogPoints, MessageIsTextAndReadOnlyExpressions) {
    EXPECT_THAT(*splitLogMessage("{{v}} is {v}%s"), ElementsAre("{v} is ", "v", "%s"));
    for (const char* message : {"{v", "{}", "{v = 3}"})
        EXPECT_FALSE(validate({.file = "a.cu", .line = 1, .logMessage = message})) << message;
}

TEST(InstructionBreakpoints, FollowTheirInstructionPastAProbe) {
    Disassembly code{.symbol = "k",
                     .onGpu = true,
                     .files = {"k.cu"},
                     .instructions = {{0, "LDC R1", 0, 1}, {16, "MOV R2,R3", 0, 2}, {32, "@P0 MOV R4,R5", 0, 2}}};
    const auto breakpoint = breakpointAt(code, code.instructions[2]);
    code.instructions = {{0, "LDC R1", 0, 1},
                         {16, "NOP", 0, 2, "", true},
                         {32, "MOV R9,R9", 0, 2, "", true},
                         {48, "MOV R2,R3", 0, 2},
                         {64, "@P2 MOV R6,R5", 0, 2}};
    EXPECT_EQ(instructionOf(code, breakpoint), &code.instructions[4]);
    code.instructions.pop_back();
    EXPECT_EQ(instructionOf(code, breakpoint), nullptr);
}

TEST(InlineValues, StandAtTheLastMentionInTheFunction) {
    const QStringList lines{"int lo = v;",    "}", "void f(int n) {", "  int v = n; // lo", "  p.lo = v + \"n\"[0];",
                            "  use(v, gone);"};
    std::vector<Variable> locals;
    for (const char* name : {"v", "n", "lo", "gone"})
        locals.push_back({.name = name,
                          .expression = name,
                          .value = {*name == 'g' ? ValueState::OptimizedOut : ValueState::Read, "7"}});
    EXPECT_EQ(ui::valueNotes(locals, 6, [&](int line) { return lines.value(line - 1); }),
              (ui::LineNotes{{4, "n = 7"}, {5, "v = 7"}, {6, "v = 7"}}));
}

TEST(InlineValues, KeepAwayFromAnotherLoopsVariableOfTheSameName) {
    const QStringList lines{"int j = 0;", "for (int j = 0; j < 8; ++j) a += 1;", "for (int j = 0; j < 8; ++j) b += 1;",
                            "use();"};
    const std::vector<Variable> locals{{.name = "j", .expression = "j", .value = {ValueState::Read, "7"}}};
    const auto notesAt = [&](int stop) {
        return ui::valueNotes(locals, stop, [&](int line) { return lines.value(line - 1); });
    };
    EXPECT_EQ(notesAt(3), (ui::LineNotes{{3, "j = 7"}}));
    EXPECT_EQ(notesAt(4), (ui::LineNotes{{1, "j = 7"}}));
}

} // namespace warpglass::test
