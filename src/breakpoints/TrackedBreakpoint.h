#pragma once

#include "explain/BreakpointFindings.h"
#include "model/Halt.h"

#include <set>
#include <utility>

namespace warpglass::breakpoints {

/// This is what probes do for a breakpoint.
struct ProbeState {
    bool isAvailable = false; ///< Every loaded module that has the breakpoint's place has a probe there.
    bool serves = false;      ///< The probes stop the kernels, and the engine's breakpoint does not.
    bool isBackedUp = false;  ///< The engine stops there as well, because a step passes a probe without stopping.
    std::string note;
    std::string whySlow; ///< This says why no probe tests the condition, in case the engine has to.
    bool restartHelps = false;
    std::optional<BreakpointStatus> status; ///< Only a watchpoint has this, since probes alone decide its status.

    bool operator==(const ProbeState&) const = default;
};

/// A breakpoint's locations, divided by what stops the program at each.
struct SortedLocations {
    std::vector<std::uint64_t> ofEngine; ///< The engine's own breakpoint can stop at these addresses.
    std::set<std::uint64_t> ofProbes;    ///< Probes stop the kernels at these addresses.
    bool isTestedSlowly = false;         ///< The engine tests its condition in a kernel.
};

/// Tracks one of the user's breakpoints during a run: its settings, the engine's breakpoint for it, and its status.
class TrackedBreakpoint {
public:
    /// The engine's breakpoint passes through these stages as its code loads.
    enum class Stage {
        /// An instruction's address is known only once its function has loaded, so the engine stops at that function
        /// first.
        SeekingInstruction,
        /// The breakpoint has no location yet, so its condition is withheld. cuda-gdb would disable it if the first
        /// location were a kernel's host stub, where the condition cannot be evaluated.
        AwaitingCode,
        Placed,
    };

    const Breakpoint& wanted() const { return m_wanted; }
    const BreakpointStatus& status() const { return m_status; }
    const std::optional<EngineBreakpoint>& installed() const { return m_installed; }
    const ProbeState& probe() const { return m_probe; }
    const SortedLocations& locations() const { return m_locations; }
    Stage stage() const { return m_stage; }
    /// Returns what has been seen of the breakpoint's place, from which a miss is explained at the end of the run.
    explain::MissEvidence& evidence() { return m_evidence; }
    const explain::MissEvidence& evidence() const { return m_evidence; }

    /// Returns whether the breakpoint should stop the program now.
    bool isArmed() const { return m_wanted.enabled && !m_isBlocked && !hasFailed() && !m_isParked; }
    /// Returns whether the engine's breakpoint should be enabled.
    bool isInserted() const { return isArmed() && !(m_probe.serves && m_locations.ofEngine.empty()); }
    bool stopsAt(std::uint64_t address) const;
    std::size_t places() const;

    // What the user wants.
    void want(const Breakpoint& wanted, bool hasProgramStarted);
    void adoptConsoleSwitch(bool enabled);
    void adoptConsoleCondition(const std::string& condition);
    bool wasEnabledFromTheStart() const { return m_wasEnabledFromTheStart; }

    // The engine's breakpoint.
    void install(const EngineBreakpoint& installed);
    /// Takes the engine's new description of its breakpoint.
    void update(const EngineBreakpoint& installed, bool hasProgramStarted);
    /// `wasOverrun` says that the current halt is already past that instruction.
    void placeAtInstruction(const EngineBreakpoint& installed, bool wasOverrun);
    void noteCodeLoaded() { m_stage = Stage::Placed; }
    void noteConditionSet(const EngineBreakpoint& installed);
    void noteSwitched(bool enabled) { m_installed->enabled = enabled; }
    /// Returns the state that a location must be switched to, if it must be switched, and records the change as made.
    std::optional<bool> takeLocationSwitch(std::size_t index);
    /// Marks the breakpoint as refused by the engine. Returns the engine's number for it, if one must be removed.
    std::optional<BreakpointNumber> refuse(const std::string& why);
    void clearRefusal() { m_refusal.clear(); }
    const std::string& refusal() const { return m_refusal; }

    // Its condition.
    /// Disables the breakpoint until its condition, which cannot be evaluated, is edited.
    void failCondition(const std::string& why);
    bool hasFailed() const { return m_failure && m_failure->condition == m_wanted.condition; }
    std::string whyFailed() const { return m_failure ? m_failure->why : ""; }
    /// From now on the engine tests only the coordinates, and the agent tests the rest of this condition at each hit.
    /// `mayHaveMissedHits` says that the code was already running with the engine unable to test it.
    void takeOverCondition(bool mayHaveMissedHits);
    bool isTestedByAgent() const { return m_takenOver == m_wanted.condition; }
    bool wasTakenOverLate() const { return isTestedByAgent() && m_wasTakenOverLate; }
    /// Returns the condition that the engine's breakpoint should have.
    Result<std::string> conditionForEngine() const;
    /// Returns the condition that decides a hit. The breakpoint must be installed.
    std::string conditionInForce() const;
    void noteObjection(const std::string& objection) { m_objection = objection; }
    /// Returns the engine's reason for rejecting the condition, if it has been asked for one.
    const std::string& objection() const { return m_objection; }

    // The current halt.
    void beginHalt() { m_isConditionNew = false; }
    /// True when the condition was set at this halt, so the engine has not tested it here.
    bool isConditionNew() const { return m_isConditionNew; }
    /// Returns true once, if the program was already past the instruction at the halt that found its address.
    bool takeOverrun() { return std::exchange(m_wasOverrun, false); }

    // Its launch limit.
    /// A parked breakpoint is disabled because its launch is not running. Returns whether this changed anything.
    bool setParked(bool isParked) { return std::exchange(m_isParked, isParked) != isParked; }
    /// `mayHaveMissedLaunches` says that some have gone uncounted.
    void restartCounting(bool mayHaveMissedLaunches);
    bool countsLate() const { return m_countsLate; }

    // Probes, and the rule for display GPUs. The setters return whether the engine must be updated.
    bool setProbeState(ProbeState state);
    bool setBarred(std::set<std::uint64_t> barred, bool isBlocked);
    bool hasBarredLocations() const { return !m_barred.empty(); }
    /// Returns whether the rule for display GPUs disables every location.
    bool isBlocked() const { return m_isBlocked; }

    // Its status.
    void markStale() { m_isStale = true; }
    bool isStale() const { return m_isStale; }
    bool takeStale() { return std::exchange(m_isStale, false); }
    void setLocations(SortedLocations locations) { m_locations = std::move(locations); }
    /// Replaces all of the status but the count of hits. Returns whether that changed anything.
    bool setStatus(BreakpointStatus status);
    void countHit() { ++m_status.hits; }
    bool wasEverBound() const { return m_wasEverBound; }

private:
    struct Failure {
        std::string condition;
        std::string why;
    };

    Breakpoint m_wanted;
    BreakpointStatus m_status;
    std::optional<EngineBreakpoint> m_installed;
    Stage m_stage = Stage::Placed;
    SortedLocations m_locations;
    std::set<std::uint64_t> m_barred;
    std::set<std::uint64_t> m_switchedOff; ///< These barred or probed locations have been disabled one by one.
    ProbeState m_probe;
    explain::MissEvidence m_evidence;
    std::string m_refusal;
    std::string m_objection;
    std::optional<Failure> m_failure;
    std::optional<std::string> m_takenOver;
    bool m_wasTakenOverLate = false;
    bool m_isBlocked = false;
    bool m_isParked = false;
    bool m_countsLate = false;
    bool m_isConditionNew = false;
    bool m_wasOverrun = false;
    bool m_wasEnabledFromTheStart = false;
    bool m_wasEverBound = false;
    bool m_isStale = true;
};

} // namespace warpglass::breakpoints
