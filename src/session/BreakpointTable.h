#pragma once

#include "debugger/Debugger.h"
#include "explain/BreakpointFindings.h"
#include "session/Binding.h"
#include "session/CdpGuard.h"
#include "session/Listener.h"

namespace warpglass::session {

/// Keeps cuda-gdb's breakpoints in step with those that the user wants, and reports what becomes of each.
class BreakpointTable {
public:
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

    struct Entry {
        Breakpoint wanted;
        BreakpointStatus status;
        std::optional<debugger::Installed> installed;
        std::vector<std::uint64_t> addresses; ///< Where cuda-gdb can really stop for it.
        std::set<std::uint64_t> probed;       ///< Its locations in kernels, while probes serve it.
        ProbeState probe;
        bool isSlow = false; ///< cuda-gdb tests its condition in a kernel.
        std::string refusal; ///< Why it could not be installed.
        std::string conditionObjection;
        std::optional<std::string> failedCondition; ///< One that cannot be evaluated.
        std::string whyFailed;
        explain::Sightings sightings;
        std::set<std::uint64_t> barred;      ///< Its locations in modules that the rule for display GPUs bars.
        std::set<std::uint64_t> switchedOff; ///< The barred and probed ones that were disabled one by one.
        bool blocked = false;                ///< It has no others.
        /// cuda-gdb switches off a breakpoint whose first location cannot take its condition, as a kernel's host stub
        /// cannot. So one that was inserted with no location stays bare until it has really bound.
        bool conditionWaits = false;
        bool conditionIsNew = false; ///< Set at the current halt, so cuda-gdb has not tested it there.
        /// An instruction's address is known only once its function is loaded. Until then, cuda-gdb stops at that.
        bool seeksInstruction = false;
        bool wasOverrun = false;     ///< By the halt at which its instruction was found.
        bool isFromTheStart = false; ///< It was enabled when the program started.
        bool everBound = false;
        bool statusStale = true;
        bool countsLate = false; ///< Its launch limit was set after launches may have gone uncounted.
        bool isParked = false;   ///< It is switched off, because the launch that it is limited to is not running.

        bool hasFailed() const { return failedCondition == wanted.condition; }
        bool isArmed() const { return wanted.enabled && !blocked && !hasFailed() && !isParked; }
        /// Whether cuda-gdb's breakpoint is to be enabled.
        bool isInserted() const { return isArmed() && !(probe.serves && addresses.empty()); }
        std::size_t places() const {
            return std::max(addresses.size() + (probe.isBackedUp ? 0 : probed.size()), probed.size());
        }
        bool stopsAt(std::uint64_t address) const;
    };

    BreakpointTable(debugger::Debugger& debugger, CdpGuard& guard, Listener& listener)
        : m_debugger(debugger), m_guard(guard), m_listener(listener) {}

    void setWanted(const std::vector<Breakpoint>& breakpoints);
    /// Applies what is wanted. The program must not be running.
    Status sync();
    /// Call when another program has taken the first one's place.
    void forgetSources() { m_sources.reset(); }
    void noteProgramStarted() { m_programStarted = true; }

    void update(const debugger::Installed& installed);
    void noteDeleted(debugger::BreakpointNumber number);
    enum class Lifetime { Run, Saved };
    /// Takes over what the user did to breakpoints in cuda-gdb's console. `lifetime` is that of the new ones.
    Status adoptConsoleEdits(Lifetime lifetime);
    /// Reports the statuses that have changed.
    Status publish();
    /// True once after `publish` has found that the running program must be halted, to rule on or switch a location.
    bool takeHaltWish() { return std::exchange(m_wantsHalt, false); }
    /// Call when that rule may come out differently.
    void reassess();

    Entry* find(debugger::BreakpointNumber number);
    Entry* find(BreakpointId id);
    Entry* findEnabled(BreakpointKind kind);
    std::vector<Entry>& entries() { return m_entries; }
    /// Counts a hit. False when the user asked to pass it.
    bool countHit(Entry& entry);
    /// Switches a breakpoint off until its condition is edited, as that cannot be evaluated.
    void failCondition(Entry& entry, const std::string& why);
    /// False when only the user's own console command can have caused a halt at a kernel's entry.
    bool everStoppedAtLaunches() const { return m_everStoppedAtLaunches; }
    void setParked(Entry& entry, bool isParked);
    /// Call before the program starts, and again should the injected library turn out not to count its launches.
    void setLaunchesCounted(bool byLibrary);
    void setProbeState(Entry& entry, ProbeState state);
    /// Has each launch halt for others' sake. True if that is a change.
    bool wantLaunchHalts(bool wanted);
    /// For the reports of failed calls, and the list of launches.
    void wantReports(bool ofErrors, bool ofLaunches);
    void endErrorReports() { wantReports(false, m_forReports.announceLaunches); }
    /// Also true for a halt that was already under way when they ended.
    bool haltsForErrorReports() const { return m_everReportedErrors; }

    /// The name to give cuda-gdb for a source file.
    Result<std::string> nameForDebugger(const std::string& file);

private:
    Status syncEntry(Entry& entry);
    Status install(Entry& entry);
    Status seekInstruction(Entry& entry);
    Result<BreakpointStatus> assess(Entry& entry);
    Result<std::vector<debugger::CodeLocation>> realLocations(Entry& entry);
    Result<bool> takeBarred(Entry& entry, std::vector<debugger::CodeLocation>& locations);
    Status takeProbed(Entry& entry, std::vector<debugger::CodeLocation>& locations);
    Status judgeCondition(Entry& entry, const std::vector<debugger::CodeLocation>& locations);
    Status switchLocations(Entry& entry);
    void announceEdits();

    debugger::Debugger& m_debugger;
    CdpGuard& m_guard;
    Listener& m_listener;
    std::vector<Entry> m_entries;
    std::vector<debugger::BreakpointNumber> m_obsolete;
    std::optional<std::vector<std::string>> m_sources;
    debugger::StopSettings m_forReports;
    bool m_haltsLaunchesForOthers = false;
    bool m_libraryCounts = false;
    bool m_needsSync = false;
    bool m_barsChanged = false;
    bool m_wantsHalt = false;
    bool m_everReportedErrors = false;
    bool m_programStarted = false;
    bool m_countingSinceStart = false;
    bool m_everStoppedAtLaunches = false;
};

} // namespace warpglass::session
