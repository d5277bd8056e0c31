#include "client/Strings.h"
#include "engine/FakeRun.h"

namespace warpglass::test {
namespace {

/// The module is real, and is rebuilt by the real ptxas. Only the engine and the program are not there.
class ProbeSteering : public FakeRun {
protected:
    static constexpr int store = 8;

    void startWithLibrary(const std::vector<Breakpoint>& wanted) {
        auto channel = std::move(*link::LibraryLink::open(loop, m_folder));
        start(wanted, std::make_unique<link::InjectedLibrary>(std::move(channel), fake, *static_cast<Listener*>(this),
                                                              link::InjectedLibrary::Setup{}));
    }

    /// The program offers the module, halts if the answer has to wait for that, and loads the module.
    void loadModule(const char* form = "stamp.fatbin") {
        require(session->parts().libraryServer.serve(
            inject::ModuleOffered{.number = 1,
                                  .image = readFile(qt(testProgram(form))).toStdString(),
                                  .devices = {{9, 0}},
                                  .driverVersion = 13000}));
        passHalt();
        fake.load({store});
        passHalt();
    }

    void passHalt() {
        control().interruptBriefly();
        fake.haltOnHost(Cause::Interrupt, {2});
        settle();
    }

    std::string replacement() const { return platform::readFile(m_folder / inject::replacementName(1)); }

private:
    platform::Path m_folder = freshFolder().toStdString();
};

} // namespace

TEST_F(ProbeSteering, ProbeTakesAConditionOverFromTheEngine) {
    startWithLibrary({at(store, "value == 210")});
    EXPECT_TRUE(own().enabled);
    loadModule();
    EXPECT_NE(replacement(), "");
    EXPECT_TRUE(statusAt(store).onGpu);
    EXPECT_FALSE(own().enabled);
    EXPECT_FALSE(session->parts().library->isAnswerHeld());
    EXPECT_THAT(findings, testing::IsEmpty());
}

TEST_F(ProbeSteering, NewConstantIsWrittenToTheProbeAndANewShapeGoesBackToTheEngine) {
    startWithLibrary({at(store, "value == 210")});
    loadModule();
    const auto first = replacement();
    edit({at(store, "value == 211")});
    passHalt();
    EXPECT_NE(replacement(), first);
    EXPECT_EQ(replacement().size(), first.size());
    EXPECT_TRUE(statusAt(store).onGpu);

    edit({at(store, "value > step")});
    passHalt();
    EXPECT_FALSE(statusAt(store).onGpu);
    EXPECT_TRUE(own().enabled);
    EXPECT_THAT(findings, testing::Contains(FindingCode::SlowBreakpoint));
}

TEST_F(ProbeSteering, ModuleThatTheDriverRefusesLeavesTheConditionToTheEngine) {
    startWithLibrary({at(store, "value == 210")});
    loadModule();
    require(session->parts().libraryServer.serve(inject::ReplacementRefused{1}));
    passHalt();
    EXPECT_TRUE(own().enabled);
    EXPECT_THAT(statusAt(store).reason, testing::HasSubstr("The driver did not load its rebuilt module."));
}

TEST_F(ProbeSteering, LimitedBreakpointIsOffUntilItsLaunch) {
    auto limited = at(store);
    limited.launch = 3;
    startWithLibrary({limited});
    loadModule();
    EXPECT_FALSE(own().enabled);
    EXPECT_FALSE(fake.settings.announceLaunches) << "the library counts them";
}

} // namespace warpglass::test
