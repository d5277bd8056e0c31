#pragma once

#include "engine/StopReader.h"
#include "model/Halt.h"

#include <set>

namespace warpglass::engine {

/// The engine's own breakpoints. They can be changed only while the program is halted.
class Breakpoints : public Interface {
public:
    virtual Result<Installed> insertAtLine(const std::string& file, int line) = 0;
    /// A scoped name may bind to functions of other scopes too.
    virtual Result<Installed> insertAtFunction(const std::string& function) = 0;
    /// The code must be in memory.
    virtual Result<Installed> insertAtAddress(std::uint64_t address) = 0;
    /// The condition is tried again on each location as its code is loaded.
    virtual Result<Installed> setCondition(BreakpointNumber number, const std::string& condition) = 0;
    /// What the engine objects to in a condition that it marked invalid at an address; empty when it no longer says.
    virtual Result<std::string> explainCondition(const Installed& breakpoint, std::uint64_t address) = 0;
    virtual Status setEnabled(BreakpointNumber number, bool enabled) = 0;
    /// `index` is its place in `Installed::locations`. Do not use it for a sole location.
    virtual Status setLocationEnabled(BreakpointNumber number, std::size_t index, bool enabled) = 0;
    virtual Status remove(BreakpointNumber number) = 0;
    virtual Result<std::vector<Installed>> list() = 0;
    /// Breakpoints on functions for our own purposes, which `list` leaves out. Gives those that could be set.
    virtual Result<std::set<BreakpointNumber>> insertUnlisted(const std::vector<std::string>& functions) = 0;
    virtual Result<std::set<std::uint64_t>> addressesOf(const std::set<BreakpointNumber>& numbers) = 0;
    virtual Status apply(const StopSettings& settings) = 0;
};

/// The C++ exceptions of host code.
class HostExceptions : public Interface {
public:
    /// Halts a host thread whenever it enters a `catch`.
    virtual Status watchCatches(int hostThread) = 0;
    virtual Status stopWatchingCatches() = 0;
    /// At such a halt, frame 1 is the function that has the `catch`.
    virtual bool isCatch(const Halt& halt) const = 0;
    /// The exception that the selected host thread is handling, as it is inside `std::terminate`. This calls functions
    /// in the program, so no kernel may be running.
    virtual Result<std::optional<ThrownException>> current() = 0;
};

/// A program that an engine halts and resumes. Run control, breakpoints and probes are written over this.
class Debuggee : public Interface {
public:
    virtual StopReader& reader() = 0;
    virtual Breakpoints& breakpoints() = 0;
    virtual HostExceptions& exceptions() = 0;

    virtual Status resume() = 0;
    virtual Status step(StepKind kind) = 0;
    /// Returns at once, and a `Halt` follows.
    virtual void interrupt() = 0;
    virtual std::optional<RunEvent> takeEvent() = 0;
    /// Lets the engine do its own work at a halt. It gives the GPU fault that has come with the halt, if there is one,
    /// and selects its lane. `hasUnfinishedLaunch` says that a kernel may be running though none is listed.
    virtual Result<std::optional<Halt>> examine(const Halt& halt, bool hasUnfinishedLaunch) = 0;

    /// As of the last event taken.
    virtual bool isRunning() const = 0;
    /// It is 0 for a dump, and before and after the run.
    virtual int processId() const = 0;
    /// True once the process has been killed from outside, which no event may tell.
    virtual bool wasKilled() = 0;
    /// Set once the debugger itself has gone.
    virtual std::optional<Error> loss() = 0;

    /// The paths in the debug information that is loaded so far.
    virtual Result<std::vector<std::string>> sourceFiles() = 0;
    /// Whether a location only stands in for device code: it is in what nvcc compiles for the host in place of a kernel
    /// or a `__device__` function, in the host code round a device lambda, or in a later function altogether.
    virtual Result<bool> isStandIn(const CodeLocation& location, int askedLine) = 0;
    /// Why the engine would test a condition wrongly at a location. It is empty when no reason is known.
    virtual Result<std::string> objectionToCondition(const CodeLocation& location, const std::string& condition) = 0;
};

} // namespace warpglass::engine
