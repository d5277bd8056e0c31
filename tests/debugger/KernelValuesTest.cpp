#include "base/Text.h"
#include "client/Strings.h"
#include "support/KnownValues.h"

#include <QFileInfo>
#include <QRandomGenerator>
#include <gmock/gmock.h>

namespace warpglass::test {
namespace {

using testing::HasSubstr;

/// Dumps of programs in `tests/programs`, from an H100 with CUDA 13.0.
class KernelValues : public testing::Test {
protected:
    void SetUp() override {
        // The link takes the place of the sources' folder in the dumps, so its path must be as long.
        do
            m_sources = "/tmp/w" + QByteArray::number(QRandomGenerator::global()->bounded(1000, 10000));
        while (QFile::exists(m_sources) || QFileInfo(m_sources).isSymLink());
        ASSERT_TRUE(QFile::link(QString::fromStdString(projectFile("tests/programs")), m_sources));
    }

    void TearDown() override { removeSources(); }

    void open(const std::string& name) {
        static const auto folder = freshFolder();
        static const auto unpacked = outputOf(
            "tar", {"-xf", QString::fromStdString(projectFile("tests/data/value_dumps.tar.xz")), "-C", folder});
        auto bytes = readFile(folder + '/' + QString::fromStdString(name) + ".nvcudmp");
        driver.openDump(writeFile(folder + "/open.nvcudmp", bytes.replace("/tmp/cases", m_sources)).toStdString());
    }

    std::string local(const std::string& name) {
        const auto locals = driver.snapshot({.locals = true}).locals;
        const auto found = std::ranges::find(locals, name, &Variable::name);
        return found == locals.end() ? "not listed" : found->value.text;
    }

    void removeSources() { QFile::remove(m_sources); }

    Driver driver;

private:
    QByteArray m_sources;
};

} // namespace

TEST_F(KernelValues, AreWhatTheProgramComputesInEveryLane) {
    for (const auto& checkpoint : checkpointsOfValues()) {
        open(concat("values_", checkpoint.line, "_", checkpoint.pass));
        // In the kernel with the recursion, these lanes were the first of their warp to come to each line.
        const auto lane = checkpoint.line == 90 ? 2U : 4U;
        if (checkpoint.line != 117)
            driver.focus({.block = BlockIdx{1, 0, 0}, .thread = ThreadIdx{lane, 0, 0}});
        int lanes = 0;
        expectKnownValues(driver, checkpoint.line, [&](unsigned /*thread*/) {
            ++lanes;
            return checkpoint.pass;
        });
        EXPECT_GT(lanes, 0) << "at line " << checkpoint.line;
    }
}

TEST_F(KernelValues, OneThatSomePathDidNotWriteIsUnavailableInEveryView) {
    open("dead_variables_16");
    EXPECT_THAT(driver.uncheckedConsole("info locals"), HasSubstr("bestK = -1082130432"));
    EXPECT_EQ(local("bestK"), "optimized out");
    EXPECT_EQ(driver.value("bestK + 1"), "optimized out");
    for (const auto* command : {"print/x bestK", "p -pretty -- bestK", "frame apply 1 p bestK", "set $a = bestK"})
        EXPECT_THAT(driver.console(command), HasSubstr("<optimized out>")) << command;
    EXPECT_THAT(driver.console("info locals"), HasSubstr("bestK = <optimized out>\n"));
    const auto rows = driver.lanes({{"bestK", "best"}, LaneScope::Warp});
    ASSERT_EQ(rows.size(), 4U);
    for (const auto& row : rows) {
        EXPECT_EQ(row.values[0].state, ValueState::OptimizedOut);
        EXPECT_EQ(row.values[1].text, concat(row.position == 0 ? -1 : 2 * static_cast<int>(row.position) - 2));
    }
}

TEST_F(KernelValues, AnEarlierValueIsNotShownAfterADroppedAssignment) {
    open("dead_variables_7");
    EXPECT_THAT(driver.uncheckedConsole("info locals"), HasSubstr("v = 0"));
    EXPECT_EQ(local("v"), "optimized out");
    EXPECT_THAT(local("out"), testing::StartsWith("0x"));
}

TEST_F(KernelValues, PastItsLastUseALocalIsShownOnlyOnceTheFrontEndHasTheSource) {
    removeSources();
    open("values_54_1");
    EXPECT_EQ(local("v"), "not sure without values.cu as it was built");
    EXPECT_EQ(driver.watch("j").value.state, ValueState::OptimizedOut);
    EXPECT_EQ(local("t"), concat(driver.gpu().block.x * 32 + driver.gpu().thread.x));

    driver.focus({.block = BlockIdx{1, 0, 0}, .thread = ThreadIdx{4, 0, 0}});
    driver.session().sources().setLocator([](const QString&) { return qt(projectFile("tests/programs/values.cu")); });
    driver.session().sources().checkAgain();
    EXPECT_EQ(local("j"), "7");
    EXPECT_EQ(local("v"), "optimized out");
}

TEST_F(KernelValues, APointerThatHasMovedIsFollowedOnTheGpu) {
    open("values_33_1");
    driver.focus({.block = BlockIdx{1, 0, 0}, .thread = ThreadIdx{1, 0, 0}});
    EXPECT_THAT(local("in"), testing::StartsWith("0x"));
    EXPECT_EQ(driver.children({"in"}).at(0).value.text, "39");
    EXPECT_EQ(driver.value("in,2"), "{39, 46}");
    EXPECT_THAT(driver.console("print in[1]"), HasSubstr("= 46"));
}

TEST_F(KernelValues, AParameterThatIsNeverAssignedKeepsItsValue) {
    // After `source = isCulprit() ? other : table`, nvcc puts `table` in the register of `source`.
    driver.openDump(sampleDump("bad_access_global"));
    driver.focus({.frame = 1});
    EXPECT_EQ(local("table"), "0x7f34c7e00000");
    EXPECT_THAT(driver.uncheckedConsole("info args"), HasSubstr("shift = <optimized out>"));
    EXPECT_EQ(local("shift"), "134217728");
    EXPECT_EQ(driver.snapshot({.grids = true}).grids.at(0).arguments.at(3).value.text, "134217728");
}

TEST_F(KernelValues, AHiddenLocalIsJudgedByItself) {
    open("values_58_1");
    driver.focus({.block = BlockIdx{1, 0, 0}, .thread = ThreadIdx{1, 0, 0}});
    EXPECT_EQ(local("w"), "330");
    EXPECT_EQ(local("w (outer)"), "33");
}

TEST_F(KernelValues, NumbasAreReadFromTheRegistersThatHoldThem) {
    open("grid_pair_loop");
    driver.focus({.block = BlockIdx{0, 0, 0}, .thread = ThreadIdx{5, 3, 0}});
    EXPECT_THAT(driver.uncheckedConsole("info locals"), HasSubstr("y = 5"));
    EXPECT_EQ(local("x"), "5");
    EXPECT_EQ(local("y"), "3");
    EXPECT_EQ(local("scale"), "10");
    EXPECT_EQ(driver.value("scale * y + x"), "35");
    EXPECT_THAT(driver.console("print y"), HasSubstr("= 3"));
    const auto rows = driver.lanes({{"y"}, LaneScope::Warp});
    ASSERT_EQ(rows.size(), 32U);
    for (const auto& row : rows)
        EXPECT_EQ(row.values[0].text, concat(row.thread.y));
}

TEST_F(KernelValues, TheFunctionsOfAProbeNeedNoCall) {
    open("dead_variables_16");
    EXPECT_EQ(driver.value("isinf(best / 0) && !isinf(best) && !isinf(0.0 / 0.0)"), "true");
    EXPECT_EQ(driver.value("isnan(0.0 / 0.0) && !isnan(best / 0)"), "true");
    EXPECT_EQ(driver.value("isfinite(best) && !isfinite(best / 0) && !isfinite(0.0 / 0.0)"), "true");
    EXPECT_EQ(driver.value("fabsf(best) + abs(t - 2)"), "3");
}

TEST_F(KernelValues, ANameNeverMeansAnUnrelatedSymbolOfTheHost) {
    if (!QFile::exists(QString::fromStdString(testProgram("host_names"))))
        GTEST_SKIP() << "needs nvcc";
    open("dead_variables_16");
    driver.console("add-symbol-file " + testProgram("host_names"));
    EXPECT_THAT(driver.console("whatis ticket"), HasSubstr("type = int"));
    for (const auto* expression : {"ticket", "t + ticket", "limit", "main"}) {
        EXPECT_THAT(driver.value(expression), HasSubstr("belongs to the host")) << expression;
        EXPECT_THAT(driver.lanes({{expression}, LaneScope::Warp}).at(2).values[0].text,
                    HasSubstr("belongs to the host"));
    }
}

} // namespace warpglass::test
