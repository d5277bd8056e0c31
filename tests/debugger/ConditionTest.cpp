#include "base/Text.h"
#include "support/Driver.h"

#include <QFile>
#include <gmock/gmock.h>

namespace warpglass::test {
namespace {

using testing::HasSubstr;

class HostStubs : public testing::Test {
protected:
    void SetUp() override {
        if (!QFile::exists(QString::fromStdString(testProgram("host_stubs"))))
            GTEST_SKIP() << "needs nvcc";
    }

    static int lineOf(const QString& mark) { return markedLine("tests/programs/host_stubs.cu", mark); }
    static std::string at(const QString& mark) { return concat("host_stubs.cu:", lineOf(mark)); }

    /// Runs to the end of `main`, and fails at any stop in host code on the way.
    void runPastTheKernels() {
        driver.breakAt(at("end"));
        driver.launch(testProgram("host_stubs"));
        while (driver.stop().focus.gpu)
            driver.proceed();
        EXPECT_EQ(driver.line(), lineOf("end"));
    }

    Driver driver;
};

} // namespace

TEST_F(HostStubs, DoNotJudgeAKernelsCondition) {
    const auto all = {driver.breakAt(at("lambda") + " if i == 7"), driver.breakAt(at("template") + " if i == 3"),
                      driver.breakAt(at("both") + " if threadIdx.x == 1")};
    runPastTheKernels();
    for (const auto id : all)
        EXPECT_EQ(driver.status(id).state, hasGpu() ? BindState::Bound : BindState::Waiting)
            << driver.status(id).reason;
}

TEST_F(HostStubs, AreNoPlaceToStopOrToMoveTo) {
    driver.breakAt("number");
    driver.breakAt(at("lambda"));
    runPastTheKernels();
    EXPECT_FALSE(driver.hasFinding(FindingCode::BreakpointMoved));
}

TEST_F(HostStubs, TheFirstLineDoesNotBindInNvccsOwnCode) {
    const auto first = driver.breakAt("host_stubs.cu:1");
    runPastTheKernels();
    EXPECT_EQ(driver.status(first).line, hasGpu() ? lineOf("first") : 0);
}

TEST_F(HostStubs, AConditionThatCannotBeEvaluatedNamesItsPartAndNeverStops) {
    const auto bad =
        driver.breakAt(concat("host_stubs.cu:", lineOf("end") - 1, " if out != (int*)1 && *(int*)8 + 1 > 2"));
    runPastTheKernels();
    EXPECT_EQ(driver.status(bad).state, BindState::Failed);
    EXPECT_THAT(driver.status(bad).reason, HasSubstr("“*(int*)8” cannot be evaluated: Cannot access memory"));
    EXPECT_EQ(driver.status(bad).hits, 0U);

    driver.edit(bad, [](Breakpoint& breakpoint) { breakpoint.condition = "out != (int*)1"; });
    EXPECT_EQ(driver.status(bad).state, BindState::Bound);
}

} // namespace warpglass::test
