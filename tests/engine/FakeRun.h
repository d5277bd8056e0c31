#pragma once

#include "control/LiveSession.h"
#include "engine/FakeDebuggee.h"
#include "engine/QuietListener.h"
#include "engines/cudagdb/Toolkit.h"
#include "support/Environment.h"

#include <gmock/gmock.h>

namespace warpglass::test {

/// A live session on the fake engine, with all that it has told its front end.
class FakeRun : public testing::Test, protected engine::QuietListener {
protected:
    using Cause = Halt::Cause;

    static Breakpoint at(int line, const std::string& condition = "") {
        return {.id = BreakpointId{line}, .file = "stamp.cu", .line = line, .condition = condition};
    }

    static void require(const Status& status) {
        if (!status)
            throw std::runtime_error(status.error().message);
    }

    /// Starts the program with these breakpoints. With a library, probes are on.
    void start(const std::vector<Breakpoint>& wanted, std::unique_ptr<link::InjectedLibrary> library = {}) {
        setup.run.probing.isOn = library != nullptr;
        const probes::Cache cache({});
        const auto tools = cudagdb::toolSearchPath(cudaGdbUnderTest());
        session.emplace(fake, *static_cast<Listener*>(this), std::move(library),
                        steering::ModuleRebuilder::Tools{loop, tools, cache, {cache, {}}}, setup);
        edit(wanted);
        require(session->prepareStart());
        require(fake.resume());
        session->noteRunning();
        fake.takeMotions();
    }

    void edit(const std::vector<Breakpoint>& wanted) {
        session->parts().table.setWanted(wanted);
        require(session->applyBreakpoints());
    }

    /// Lets the session act on the engine's events, and gives the motions that it has asked for since the last call.
    std::vector<std::string> settle() {
        ending = session->processEvents();
        if (ending && ending->failure)
            throw std::runtime_error(*ending->failure);
        return fake.takeMotions();
    }

    std::vector<std::string> follow(const control::RunControl::Outcome& outcome) {
        require(session->follow(outcome));
        return settle();
    }

    control::RunControl& control() { return session->control(); }
    /// The x of the thread that the last stop was in.
    unsigned stoppedThread() const { return stops.at(stops.size() - 1).focus.gpu.value().thread.x; }
    const BreakpointStatus& statusAt(int line) { return statuses[BreakpointId{line}]; }
    /// The engine's one breakpoint.
    const EngineBreakpoint& own() {
        if (fake.installed.size() != 1)
            throw std::runtime_error("The engine does not have exactly one breakpoint.");
        return fake.installed.begin()->second;
    }

    void stopped(const Stop& stop) override { stops.push_back(stop); }
    void logged(std::string_view text) override { log += text; }
    void breakpointChanged(const BreakpointStatus& status) override { statuses[status.id] = status; }
    void found(const Finding& finding) override {
        findings.push_back(finding.code);
        lastFinding = finding;
    }

    platform::EventLoop loop;
    FakeDebuggee fake;
    control::LiveSession::Setup setup;
    std::optional<control::LiveSession> session;
    std::vector<Stop> stops;
    std::map<BreakpointId, BreakpointStatus> statuses;
    std::vector<FindingCode> findings;
    Finding lastFinding;
    std::string log;
    std::optional<Ending> ending;
};

} // namespace warpglass::test
