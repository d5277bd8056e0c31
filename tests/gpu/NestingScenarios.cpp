#include "gpu/Scenario.h"
#include "models/GridModel.h"
#include "support/CliReport.h"
#include "support/StandIns.h"
#include "support/Window.h"
#include "widgets/SourceView.h"

#include <QAbstractItemView>

namespace warpglass::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

json realGpu() {
    return reportOf({"doctor"}, 0, "", {"gpus", "checks", "breakpoints"})["gpus"].at(0);
}

/// Live, NVML alone is replaced, and tells these traits of the real GPU. A replay has no driver either.
class Setting {
public:
    Setting(bool live, std::string path, const QString& traits)
        : program(std::move(path)),
          m_gpus({lineFor(live, traits)}, live ? StandInGpus::Libraries::Nvml : StandInGpus::Libraries::NvmlAndCuda),
          m_module(replayedModule(program)) {}

    const std::string program;

private:
    static QString lineFor(bool live, const QString& traits) {
        if (!live)
            return StandInGpus::gpu("Stand-in GPU", 1, traits);
        const auto gpu = realGpu();
        const auto field = [&](const char* name) { return qt(gpu[name].get<std::string>()); };
        return QStringList{field("name"), field("uuid"), field("busId"), traits}.join(',');
    }

    StandInGpus m_gpus;
    ScopedVariable m_module;
};

void choose(Window& window, const std::string& program) {
    window.main().profile().edit([&](client::Settings& settings) {
        settings.sourceFolders = {projectFile("samples")};
        settings.configuration().launch.program = program;
    });
    window.press(Qt::CTRL | Qt::Key_O);
    const auto beside = qt(program) + ".cu";
    window.answerFileDialog(QFile::exists(beside) ? beside : qt(projectFile("samples/" + beside.section('/', -1))));
    window.settle();
}

} // namespace

TEST_P(Scenario, ChildKernelStopsUnderItsParentAndSteps) {
    const Setting setting(isLive(), builtSample("nested_launch"), "attached");
    Driver driver;
    driver.breakAt(at("nested_launch", "child") + " if parent == 1 && threadIdx.x == 4");
    driver.allowProbes(mayProbeNestedLaunches());
    driver.launch(setting.program);
    const auto child = driver.gpu().kernel;
    EXPECT_EQ(child.name, "child");
    EXPECT_EQ(driver.lanes({{"slot"}}).at(31).values[0].text, "63");
    const auto grids = driver.snapshot({.grids = true}).grids;
    const auto& parent = grids.front();
    EXPECT_EQ(describeLaunch(parent.kernel), "parent<<<1, 2>>>");
    EXPECT_EQ(child.parent, parent.kernel.id);
    EXPECT_EQ(parent.kernel.parent, std::nullopt);
    EXPECT_EQ(parent.arguments.at(0).value.text, driver.value("out"));
    EXPECT_EQ(grids.back().arguments.at(1).value.text, "1");
    driver.step();
    EXPECT_EQ(driver.line(), 7);
    EXPECT_EQ(driver.value("out[36]"), "108");
    EXPECT_THAT(driver.session().findings(), ElementsAre());
}

TEST_P(Scenario, LinkedCodeHasItsCallersAndLocalStructs) {
    const Setting setting(isLive(), builtSample("launch_tree"), "");
    Driver driver;
    driver.breakAt(at("launch_tree", "split") + " if half == 1 && blockIdx.x == 1");
    driver.allowProbes(mayProbeNestedLaunches());
    driver.launch(setting.program);
    EXPECT_EQ(driver.value("span"), "{first = 96, count = 32}");
    driver.step(StepKind::Into);
    const auto stack = driver.snapshot({.stack = true}).stack;
    EXPECT_EQ(stack.at(0).function, "startFill");
    EXPECT_EQ(stack.at(1).function, "split");
    EXPECT_THAT(driver.session().findings(), ElementsAre());
}

TEST_P(Scenario, DisplayGpuStopsOnlyOnTheHostOfASharedLine) {
    const Setting setting(isLive(), testProgram("shared_line"), "display");
    Driver driver;
    const auto shared = driver.breakAt("shared_line.cu:3");
    const auto launches = driver.session().breakpoints().add({.kind = BreakpointKind::EveryLaunch});
    driver.allowProbes(mayProbeNestedLaunches());
    driver.launch(setting.program);
    EXPECT_FALSE(driver.stop().focus.gpu);
    EXPECT_EQ(driver.value("value"), "1");
    EXPECT_THAT(driver.status(shared).reason, HasSubstr("drives a display"));
    EXPECT_EQ(driver.status(launches).state, BindState::Blocked);

    driver.session().breakpoints().remove(launches);
    driver.session().debugAnyway();
    driver.proceed();
    EXPECT_EQ(driver.gpu().kernel.name, "leaf");
    EXPECT_EQ(driver.value("value"), "21");
}

TEST_F(LiveGpu, WindowExplainsDisabledBreakpointsAndDebugsAnyway) {
    const Setting setting(true, builtSample("launch_tree"), "display");
    const int line = lineOf("launch_tree", "fill");
    Window window;
    choose(window, setting.program);
    window.clickMargin(line);
    window.clickMargin(lineOf("launch_tree", "host") - 4);
    window.pressAndSettle(Qt::Key_F5);
    EXPECT_FALSE(window.session().focus().gpu);
    EXPECT_EQ(window.source()->marks().at(line).marker, ui::Marker::Disabled);
    EXPECT_THAT(window.banner(ui::Banners::Topic::Finding).toStdString(), HasSubstr("root and split"));
    window.source()->goToLine(line);
    window.screenshot("display-gpu");

    window.takeOffer("Debug Anyway");
    window.settle();
    EXPECT_TRUE(window.main().profile().configuration().launch.debugAnyway);
    EXPECT_EQ(window.banner(ui::Banners::Topic::Finding), "");
    window.press(Qt::ALT | Qt::Key_9);
    window.pressAndSettle(Qt::Key_F5);
    EXPECT_EQ(window.markedLine(), line);
    const auto focused = window.find<QAbstractItemView>("grids")->currentIndex();
    const auto argumentsOf = [](const QModelIndex& row) {
        return row.siblingAtColumn(ui::GridModel::Arguments).data().toString().toStdString();
    };
    EXPECT_THAT(argumentsOf(focused), HasSubstr("span = " + window.valueOf("locals", "span").toStdString()));
    EXPECT_THAT(argumentsOf(focused.parent()), HasSubstr("half = "));
    EXPECT_EQ(focused.parent().parent(), window.row("grids", "root<<<1, 2>>>"));
    EXPECT_EQ(focused.siblingAtColumn(ui::GridModel::Progress).data().toString(), "Its only block is on the GPU");
    window.screenshot("grids");
    const auto other =
        focused.siblingAtRow(focused.row() == 0 ? window.model("grids").rowCount(focused.parent()) - 1 : 0);
    const KernelId chosen{other.data(ui::GridModel::KernelRole).toLongLong()};
    window.clickCell("grids", other);
    window.settle();
    EXPECT_EQ(window.session().focus().gpu->kernel.id, chosen);
    window.clickCell("grids", window.row("grids", "root<<<1, 2>>>"));
    window.settle();
    EXPECT_THAT(window.banner(ui::Banners::Topic::Refusal).toStdString(), HasSubstr("no threads on the GPU"));
}

TEST_F(LiveGpu, DisplayGpuStepsInAChildKernelByRecording) {
    const Setting setting(true, builtSample("nested_launch"), "display");
    Window window;
    choose(window, setting.program);
    window.clickMargin(lineOf("nested_launch", "child"));
    window.pressAndSettle(Qt::Key_F5);
    window.takeOffer("Debug by Recording");
    window.settle();
    EXPECT_TRUE(window.main().profile().configuration().launch.records);
    EXPECT_EQ(window.session().focus().gpu.value().kernel.name, "child");
    window.pressAndSettle(Qt::ALT | Qt::Key_BracketLeft);
    EXPECT_EQ(window.markedLine(), lineOf("nested_launch", "child") - 1);
    window.pressAndSettle(Qt::Key_F10);
    EXPECT_EQ(window.valueOf("locals", "slot").toInt(), 32 * window.valueOf("locals", "parent").toInt());
}

TEST_F(LiveGpu, DisplayRuleHoldsFromTheCommandLine) {
    const Words run{"run", "--break", "nested_launch.cu:6", "--break", "parent", "--", builtSample("nested_launch")};
    const Setting setting(true, run.back(), "display");
    const auto barred = reportOf(run);
    EXPECT_EQ(barred["stop"], nullptr);
    EXPECT_EQ(barred["output"], "out[63]=189 cudaSuccess\n");
    EXPECT_THAT(codesIn(barred), ElementsAre("cdp-on-display-gpu")) << barred["findings"];
    auto anyway = run;
    anyway.insert(anyway.begin() + 1, "--debug-anyway");
    EXPECT_EQ(reportOf(anyway)["stop"]["kernel"], "parent");
    EXPECT_EQ(reportOf({"run", "--break", "saxpy", "--", builtSample("big_grid"), "2"})["stop"]["kernel"], "saxpy");
}

TEST_F(LiveGpu, SelfTestStopsInBothKernelsUnlessTheGpuDrivesADisplay) {
    const auto selfTest = [] {
        const auto report = reportOf({"doctor", "--self-test"}, 0, "", {"gpus", "checks", "breakpoints"});
        Words verdicts;
        for (const auto& check : report["checks"]) {
            if (check["subject"] == "self-test")
                verdicts.push_back(check["verdict"] == "fail" ? check["text"] : check["verdict"]);
        }
        return verdicts;
    };
    if (realGpu()["mode"] != "preemption") {
        EXPECT_THAT(selfTest(), ElementsAre("pass", "pass"));
    }
    const Setting setting(true, builtSample("nested_launch"), "display");
    EXPECT_THAT(selfTest(), ElementsAre("pass", "note"));
}

TEST_F(LiveGpu, ForecastAgreesWithCudaGdbOnEveryLine) {
    expectForecastsHold(builtSample("big_grid"), "big_grid.cu", 44, "saxpy");
    expectForecastsHold(builtSample("launch_tree"), "launch_tree.cu", 42, "fill");
}

} // namespace warpglass::test
