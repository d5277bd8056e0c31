#include "agent/SelfTest.h"

#include "base/Text.h"
#include "engine/QuietListener.h"
#include "kernels/SelfTest.h"

#include <algorithm>

namespace warpglass::agent {
namespace {

using namespace std::chrono_literals;
using engine::Engine;

constexpr unsigned probedThread = 5;

struct Stage {
    const char* kernel;
    const char* title;
    int seed;
};

constexpr std::array stages{
    Stage{"selfTest", "a kernel", selftest::seed},
    Stage{"selfTestChild", "a kernel that a kernel launched", selftest::seed + selftest::childOffset}};

/// Collects the events of the self-test's session, so that they do not reach the front end.
class Observer final : public engine::QuietListener {
public:
    explicit Observer(Supervisor& supervisor) : m_supervisor(supervisor) {}

    bool isCancelled() override { return m_supervisor.isCancelled(); }
    bool isAbandoned() override { return m_supervisor.isCancelled(); }
    void stopped(const Stop& stop) override { lastStop = stop; }
    void ended(const Ending& ending) override { output += ending.failure.value_or(""); }
    void programPrinted(std::string_view text) override { output += text; }
    void found(const Finding& finding) override {
        isBlocked = isBlocked || finding.code == FindingCode::CdpOnDisplayGpu;
    }

    Stop lastStop;
    std::string output;
    bool isBlocked = false;

private:
    Supervisor& m_supervisor;
};

/// The value of `seed` by kernel name, for each kernel that stopped in the right thread.
using Readings = std::map<std::string, std::string>;

Status debug(Engine& session, Observer& observer, platform::EventLoop& loop, Readings& readings) {
    std::vector<Breakpoint> breakpoints;
    for (const auto& stage : stages)
        breakpoints.push_back({.id = BreakpointId{static_cast<int>(breakpoints.size()) + 1},
                               .kind = BreakpointKind::Function,
                               .function = stage.kernel,
                               .condition = concat("threadIdx.x == ", probedThread)});
    WG_CHECK(session.setBreakpoints(breakpoints));
    WG_CHECK(session.start());
    for (const auto deadline = std::chrono::steady_clock::now() + 60s; session.state() != engine::State::Ended;) {
        loop.turn(20ms);
        session.processEvents();
        if (observer.isCancelled())
            return cancelled();
        if (std::chrono::steady_clock::now() > deadline)
            return failure("It did not end within a minute.");
        if (session.state() != engine::State::Stopped)
            continue;
        const auto& gpu = observer.lastStop.focus.gpu;
        if (observer.lastStop.reason != StopReason::Breakpoint || !gpu || gpu->thread.x != probedThread)
            return failure("It stopped elsewhere: " + observer.lastStop.description);
        WG_TRY(stop, session.inspection());
        WG_TRY(snapshot, stop->snapshot({.watches = {"seed"}}));
        readings[gpu->kernel.name] = snapshot.watches.front().value.markedText();
        WG_CHECK(session.proceed());
    }
    return Done{};
}

void judge(Checkup& checkup, const Readings& readings, const Observer& observer) {
    for (const auto& stage : stages) {
        const auto reading = readings.find(stage.kernel);
        if (reading != readings.end() && reading->second == concat(stage.seed)) {
            checkup.add(Subject::SelfTest, Verdict::Pass,
                        concat("It stopped in thread ", probedThread, " of ", stage.title, ", and read its argument."));
        } else if (reading == readings.end() && observer.isBlocked && &stage != &stages.front()) {
            checkup.add(Subject::SelfTest, Verdict::Note,
                        concat("It did not try ", stage.title, ", as the GPU drives a display."),
                        "Choose to debug anyway, and the self-test shows whether that works here.");
        } else {
            const auto what =
                reading == readings.end()
                    ? concat("The self-test did not stop in ", stage.title, ". ", trim(observer.output))
                    : concat("The self-test read ", reading->second, " for ", stage.seed, " in ", stage.title, ".");
            return checkup.fail(
                Subject::SelfTest, std::string(trim(what)),
                "See the checks above. Another debugger or a profiler on the GPU can also be the cause, "
                "or a driver older than the CUDA that built Warpglass.");
        }
    }
}

} // namespace

Status addSelfTest(Checkup& checkup, Machine& machine, Launch launch, const std::string& cudaGdb) {
    if (std::ranges::count(checkup.checks, Verdict::Fail, &Check::verdict) > 0) {
        checkup.add(Subject::SelfTest, Verdict::Note, "Not run: it needs the checks above to pass.");
        return Done{};
    }
    machine.supervisor().report({"Running the self-test"});
    launch.program = platform::ownExecutable();
    launch.args = {std::string(selfTestFlag)};
    launch.cwd = "/";
    Observer observer(machine.supervisor());
    Readings readings;
    const auto run = [&]() -> Status {
        WG_TRY(setup, machine.prepare(launch));
        WG_TRY(session, cudagdb::CudaGdbEngine::open(machine.context(observer, cudaGdb), {std::move(setup)}));
        auto status = debug(*session, observer, machine.loop(), readings);
        session->end({});
        return status;
    };
    if (auto status = run(); !status) {
        if (status.error().kind == ErrorKind::Cancelled)
            return status;
        observer.output += status.error().message;
    }
    judge(checkup, readings, observer);
    return Done{};
}

} // namespace warpglass::agent
