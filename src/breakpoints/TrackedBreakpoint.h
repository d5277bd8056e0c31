#pragma once

#include "explain/BreakpointFindings.h"
#include "model/Halt.h"

#include <set>
#include <utility>

namespace warpglass::breakpoints {

/// What probes do for a breakpoint.
struct ProbeState {
    bool isAtHand = false;   ///< Each loaded module with its place has a probe for it.
    bool serves = false;     ///< Those stop the kernels, in cuda-gdb's place.
    bool isBackedUp = false; ///< cuda-gdb is to stop there too, as a step passes a probe unseen.
    std::string note;
    std::string whySlow; ///< Should cuda-gdb have to test its condition in a kernel.
    bool restartHelps = false;
    std::optional<BreakpointStatus> status; ///< Of a watchpoint.

    bool operator==(const ProbeState&) const = default;
};

/// A breakpoint's locations, divided by what stops the program at each.
struct SortedLocations {
    std::vector<std::uint64_t> ofEngine; ///< Where the engine's own breakpoint can really stop.
    std::set<std::uint64_t> ofProbes;    ///< In kernels, while probes serve it.
    bool isTestedSlowly = false;         ///< The engine tests its condition in a kernel.
};

/// One of the user's breakpoints during a run: what is wanted, what the engine has made of it, and what it has met.
class TrackedBreakpoint {
public:
    /// How far the engine's breakpoint has come.
    enum class Stage {
        /// An instruction's address is known only once its function is loaded. Until then it stops at that function.
        SeekingInstruction,
        /// It has no location yet, and so no condition. cuda-gdb would switch it off if its first location could not
        /// take the condition, as a kernel's host stub cannot.
        AwaitingCode,
        Placed,
    };

    const Breakpoint& wanted() const { return m_wanted; }
    const BreakpointStatus& status() const { return m_status; }
    const std::optional<Installed>& installed() const { return m_installed; }
    const ProbeState& probe() const { return m_probe; }
    const SortedLocations& locations() const { return m_locations; }
    Stage stage() const { return m_stage; }
    /// The evidence from which a miss is explained. Whoever sees something of the breakpoint's place adds to it.
    explain::Sightings& sightings() { return m_sightings; }
    const explain::Sightings& sightings() const { return m_sightings; }

    /// Whether it is to stop the program now.
    bool isArmed() const { return m_wanted.enabled && !m_isBlocked && !hasFailed() && !m_isParked; }
    /// Whether the engine's breakpoint is to be enabled.
    bool isInserted() const { return isArmed() && !(m_probe.serves && m_locations.ofEngine.empty()); }
    bool stopsAt(std::uint64_t address) const;
    std::size_t places() const;

    // What the user wants.
    void want(const Breakpoint& wanted, bool hasProgramStarted);
    void adoptConsoleSwitch(bool enabled);
    void adoptConsoleCondition(const std::string& condition);
    bool wasEnabledFromTheStart() const { return m_wasEnabledFromTheStart; }

    // The engine's breakpoint.
    void install(const Installed& installed);
    /// Takes a new description of it from the engine.
    void update(const Installed& installed, bool hasProgramStarted);
    /// `wasOverrun` says that the current halt is already past that instruction.
    void placeAtInstruction(const Installed& installed, bool wasOverrun);
    void noteCodeLoaded() { m_stage = Stage::Placed; }
    void noteConditionSet(const Installed& installed);
    void noteSwitched(bool enabled) { m_installed->enabled = enabled; }
    /// Whether that location has to be switched, and if so whether it is then on. The change counts as made.
    std::optional<bool> takeLocationSwitch(std::size_t index);
    /// Gives up the engine's breakpoint, and gives its number if there was one.
    std::optional<BreakpointNumber> refuse(const std::string& why);
    void clearRefusal() { m_refusal.clear(); }
    const std::string& refusal() const { return m_refusal; }

    // Its condition.
    /// Switches it off until its condition is edited, as that cannot be evaluated.
    void failCondition(const std::string& why);
    bool hasFailed() const { return m_failure && m_failure->condition == m_wanted.condition; }
    std::string whyFailed() const { return m_failure ? m_failure->why : ""; }
    void noteObjection(const std::string& objection) { m_objection = objection; }
    /// What the engine has said against the condition, if it was asked.
    const std::string& objection() const { return m_objection; }

    // The current halt.
    void beginHalt() { m_isConditionNew = false; }
    /// True when the condition was set at this halt, so the engine has not tested it here.
    bool isConditionNew() const { return m_isConditionNew; }
    /// True once after the halt at which its instruction was found had already passed that.
    bool takeOverrun() { return std::exchange(m_wasOverrun, false); }

    // Its launch limit.
    /// Switches it off while the launch that it is limited to is not running. True if that is a change.
    bool setParked(bool isParked) { return std::exchange(m_isParked, isParked) != isParked; }
    /// `mayHaveMissedLaunches` says that some have gone uncounted.
    void restartCounting(bool mayHaveMissedLaunches);
    bool countsLate() const { return m_countsLate; }

    // Probes, and the rule for display GPUs. The setters are true for a change that the engine must be told.
    bool setProbeState(ProbeState state);
    bool setBarred(std::set<std::uint64_t> barred, bool isBlocked);
    bool hasBarredLocations() const { return !m_barred.empty(); }
    /// Whether that rule disables every location.
    bool isBlocked() const { return m_isBlocked; }

    // Its status.
    void markStale() { m_isStale = true; }
    bool isStale() const { return m_isStale; }
    bool takeStale() { return std::exchange(m_isStale, false); }
    void setLocations(SortedLocations locations) { m_locations = std::move(locations); }
    /// Keeps the count of hits. True if that is a change.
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
    std::optional<Installed> m_installed;
    Stage m_stage = Stage::Placed;
    SortedLocations m_locations;
    std::set<std::uint64_t> m_barred;
    std::set<std::uint64_t> m_switchedOff; ///< The barred and probed locations that were disabled one by one.
    ProbeState m_probe;
    explain::Sightings m_sightings;
    std::string m_refusal;
    std::string m_objection;
    std::optional<Failure> m_failure;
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
