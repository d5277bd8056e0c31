#include "models/LaneExport.h"
#include "models/LaneFilter.h"
#include "models/LaneModel.h"
#include "models/PlainText.h"
#include "models/RowsModel.h"
#include "models/SourceRanking.h"
#include "models/SourceText.h"
#include "models/ValueLook.h"
#include "models/VariableModel.h"
#include "support/Window.h"

#include <QAbstractItemModelTester>
#include <QTextDocument>
#include <gmock/gmock.h>

namespace warpglass::ui {
namespace {

using testing::ElementsAre;
using Texts = std::vector<std::string>;

constexpr auto fatally = QAbstractItemModelTester::FailureReportingMode::Fatal;

Variable scalar(const std::string& name, const std::string& value) {
    return {.name = name, .expression = name, .value = {ValueState::Read, value}};
}

Texts columnOf(const QAbstractItemModel& model, int column, int role = Qt::DisplayRole,
               const QModelIndex& parent = {}) {
    Texts texts;
    for (int row = 0; row < model.rowCount(parent); ++row)
        texts.push_back(model.index(row, column, parent).data(role).toString().toStdString());
    return texts;
}

/// One column, with a thread for each value.
class Lanes : public testing::Test {
protected:
    void fill(const Texts& values, const std::string& expression = "v") {
        const Focus focus{.gpu = GpuFocus{.kernel = {.blockDim = {static_cast<std::uint32_t>(values.size()), 1, 1}}}};
        model.prepare(focus, 1, LaneScope::Block, {expression});
        std::vector<LaneRow> rows;
        for (unsigned lane = 0; lane < values.size(); ++lane)
            rows.push_back({{lane},
                            lane,
                            lane == 1 ? LaneState::Inactive : LaneState::Active,
                            "k.cu",
                            5,
                            {{ValueState::Read, values[lane]}}});
        model.addRows(rows);
        filter.setSourceModel(&model);
    }

    Texts shown() const { return columnOf(filter, LaneModel::FirstExpression); }

    LaneModel model;
    LaneFilter filter;
    QAbstractItemModelTester modelTester{&model, fatally};
    QAbstractItemModelTester filterTester{&filter, fatally};
};

} // namespace

TEST(ColumnScale, ReadsWhatCudaGdbPrints) {
    EXPECT_EQ(numericValue("-1.5e+03"), -1500);
    EXPECT_EQ(numericValue("65 'A'"), 65);
    EXPECT_EQ(numericValue("0x10 <tile>"), 16);
    EXPECT_TRUE(std::isnan(*numericValue("-nan(0x400000)")));
    EXPECT_TRUE(std::isinf(*numericValue("-inf")));
    EXPECT_FALSE(numericValue("{lo = 1}"));
    EXPECT_FALSE(numericValue("infinite"));
}

TEST(ColumnScale, OutliersAreFewAndFar) {
    std::vector<double> ramp(32);
    std::iota(ramp.begin(), ramp.end(), 0);
    EXPECT_EQ(ColumnScale(ramp).anomalyOf(31), Anomaly::None);
    ramp[7] = 5000;
    EXPECT_EQ(ColumnScale(ramp).anomalyOf(5000), Anomaly::High);
    EXPECT_EQ(ColumnScale(ramp).fractionOf(31), 1);

    std::vector<double> flags(32, 1);
    flags[0] = 0;
    EXPECT_EQ(ColumnScale(flags).anomalyOf(0), Anomaly::Low);
    std::fill_n(flags.begin(), 7, 0);
    EXPECT_EQ(ColumnScale(flags).anomalyOf(0), Anomaly::None);
}

TEST(Nans, HaveOneSpellingAndLeaveNamesAlone) {
    EXPECT_EQ(withPlainNans("{x = -nan(0x400000), y = nan}"), "{x = NaN, y = NaN}");
    EXPECT_EQ(withPlainNans("add.f32 of nan and -nan"), "add.f32 of NaN and NaN");
    for (const char* text : {"{nan = 3, is_nan = true}", "Kind::nan", "0x1000 <nan>", "0x1000 \"nan\"", "banana"})
        EXPECT_EQ(withPlainNans(text), text);
}

TEST_F(Lanes, SortByNumberWithNanLast) {
    fill({"10", "nan(0x7fffff)", "9", "-inf", "1e+03"});
    filter.sort(LaneModel::FirstExpression);
    EXPECT_THAT(shown(), ElementsAre("-inf", "9", "10", "1e+03", "NaN"));
}

TEST_F(Lanes, FilterByComparisonStateAndText) {
    fill({"10", "20", "30", "nan(0x1)"}, "p->v");
    const auto after = [&](const QString& text) {
        filter.setFilterText(text);
        return shown();
    };
    EXPECT_THAT(after("p->v >= 20"), ElementsAre("20", "30"));
    EXPECT_THAT(after("lane<1"), ElementsAre("10"));
    EXPECT_THAT(after("active"), ElementsAre("10", "30", "NaN"));
    EXPECT_THAT(after("nan"), ElementsAre("NaN"));
    EXPECT_THAT(after("outlier"), ElementsAre("NaN"));
}

TEST_F(Lanes, ExportKeepsFormulasFromRunning) {
    fill({"-1.5", "{a = 1, s = \"x\"}", "=cmd()"}, "-v");
    EXPECT_EQ(exportLanes(model, {0, 1, 2}, {}, ExportFormat::Csv).toStdString(),
              "Block,Thread,Lane,State,Line,'-v\r\n"
              "\"(0,0,0)\",\"(0,0,0)\",0,active,5,-1.5\r\n"
              "\"(0,0,0)\",\"(1,0,0)\",1,inactive,5,\"{a = 1, s = \"\"x\"\"}\"\r\n"
              "\"(0,0,0)\",\"(2,0,0)\",2,active,5,'=cmd()\r\n");
}

TEST(VariableModel, MarksChangesOnlyWithinOneThread) {
    VariableModel model;
    const QAbstractItemModelTester tester(&model, fatally);
    const auto changedAfter = [&](unsigned revision, std::uint32_t thread, const std::vector<Variable>& variables) {
        model.setContext(revision, {.gpu = GpuFocus{.thread = {thread}}}, true);
        model.update(variables, {});
        std::vector<bool> changed(variables.size());
        for (int row = 0; row < model.rowCount(); ++row)
            changed.at(row) = test::looksChanged(model.index(row, VariableModel::ValueColumn));
        return changed;
    };
    EXPECT_THAT(changedAfter(1, 0, {scalar("a", "1"), scalar("b", "2")}), ElementsAre(false, false));
    EXPECT_THAT(changedAfter(2, 0, {scalar("c", "0"), scalar("a", "5"), scalar("b", "2")}),
                ElementsAre(false, true, false));
    EXPECT_THAT(changedAfter(2, 1, {scalar("a", "9")}), ElementsAre(false));
    EXPECT_THAT(changedAfter(2, 0, {scalar("a", "5")}), ElementsAre(true));
    EXPECT_THAT(changedAfter(3, 0, {scalar("a", "5")}), ElementsAre(false));
}

TEST(VariableModel, LongArraysExpandInRangesAndAskOnlyForOpenPages) {
    VariableModel model;
    const QAbstractItemModelTester tester(&model, fatally);
    const Variable array{.name = "a", .expression = "a", .shape = VariableShape::Array, .children = 20050};
    model.update({array}, {});
    const auto root = model.index(0, 0);
    model.setExpanded(root, true);
    EXPECT_THAT(columnOf(model, 0, Qt::DisplayRole, root),
                ElementsAre("[0 … 9999]", "[10000 … 19999]", "[20000 … 20049]"));
    EXPECT_TRUE(model.expandedPages().empty());

    model.setExpanded(model.index(2, 0, root), true);
    EXPECT_THAT(model.expandedPages(), ElementsAre(PageRequest{"a", 20000, 50}));
    EXPECT_TRUE(model.lacksPages());
    model.update({array}, {{{"a", 20000, 50}, {scalar("[20000]", "4")}}});
    EXPECT_FALSE(model.lacksPages());
    EXPECT_THAT(columnOf(model, 1, Qt::DisplayRole, model.index(2, 0, root)), ElementsAre("4"));
}

TEST(RowsModel, GrowsAndShrinksInPlace) {
    RowsModel model({"a"}, nullptr);
    const QAbstractItemModelTester tester(&model, fatally);
    model.setRows({{{"1"}}, {{"2"}}});
    const QPersistentModelIndex first = model.index(0, 0);
    model.setRows({{{"3"}}});
    EXPECT_EQ(first.data().toString(), "3");
}

TEST(SourceText, FindsTheExpressionUnderThePointer) {
    const QString line = "r += s->p[i + 1].lo * blend(a); // v";
    const auto at = [&](const char* text) {
        return expressionAt(line, static_cast<int>(line.indexOf(text))).toStdString();
    };
    EXPECT_EQ(at("lo"), "s->p[i + 1].lo");
    EXPECT_EQ(at("p["), "s->p");
    EXPECT_EQ(at("]"), "s->p[i + 1]");
    EXPECT_EQ(at("i "), "i");
    for (const char* nothing : {"blend", "1", "*", "v"})
        EXPECT_EQ(at(nothing), "") << nothing;
}

TEST(SourceText, RanksTheUsersFilesFirst) {
    EXPECT_EQ(rankPaths({"/usr/include/grid.h", "/p/big_grid.cu", "/p/other.cu", "/p/grid.cu"}, "grid"),
              (QStringList{"/p/grid.cu", "/p/big_grid.cu", "/usr/include/grid.h"}));
    EXPECT_EQ(rankPaths({"/p/big_grid.cu"}, "bgcu").size(), 1);
}

TEST(PlainText, MarkupInAToolTipStaysText) {
    QTextDocument shown;
    shown.setHtml(plainToolTip("<b>vector<int></b> %1"));
    EXPECT_EQ(shown.toPlainText(), "<b>vector<int></b> %1");
}

} // namespace warpglass::ui
