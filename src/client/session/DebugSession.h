#pragma once

#include "client/connection/AgentConnection.h"
#include "client/session/BreakpointList.h"
#include "client/session/Builder.h"
#include "client/session/CaptureReceiver.h"
#include "client/session/Reads.h"
#include "client/sources/RecordedSources.h"
#include "client/sources/SourceCheck.h"
#include "protocol/Messages.h"

namespace warpglass::client {

enum class SessionState { Idle, Starting, Running, Stopped, Stopping };

/// The session as a front end sees it: its state, and the requests that can be made in that state.
///
/// Only this class decides staleness. Whatever may change the result of a read cancels the pending reads, and their
/// handlers are never called. `invalidated` then says when to read again.
class DebugSession : public QObject {
    Q_OBJECT
public:
    explicit DebugSession(const QString& agent);

    SessionState state() const { return m_state; }
    /// Returns what the current session can do. While the state is `Idle`, every capability is false.
    Capabilities capabilities() const {
        return m_state != SessionState::Idle ? capabilitiesOf(origin()) : Capabilities{};
    }
    /// Whether the program can be stepped or continued now.
    bool canMove() const { return m_state == SessionState::Stopped && capabilities().canStep; }
    bool canMoveBack() const { return canMove() && capabilities().canStepBack; }
    /// Whether a variable or memory can be changed now.
    bool canEdit() const { return m_state == SessionState::Stopped && capabilities().canWrite; }
    /// Returns how the last session began. Use it only to word messages, and `capabilities` to decide what is possible.
    SessionOrigin origin() const { return m_launch.origin(); }
    /// The path of the last session's dump, recording or program.
    const std::string& subject() const { return m_launch.file().empty() ? m_launch.program : m_launch.file(); }
    /// Whether the run that is ending will be followed by another.
    bool isRestarting() const { return m_nextLaunch.has_value(); }
    /// The last launch, also after it has ended.
    const protocol::LaunchRequest& launched() const { return m_launch; }
    /// The focus is meaningful only while the program is stopped.
    const Focus& focus() const { return m_focus; }
    const Stop& lastStop() const { return m_stop; }
    /// Goes up whenever the program's data may have changed, but not when only the focus moves.
    /// A launch adds a large step to it, so that the last run's stops do not count as recent.
    unsigned revision() const { return m_revision; }
    const std::vector<Finding>& findings() const { return m_findings; }
    const Progress& progress() const { return m_progress; }
    BreakpointList& breakpoints() { return m_breakpoints; }
    AgentConnection& connection() { return m_connection; }
    TargetFiles& files() { return m_files; }
    CaptureReceiver& capture() { return m_capture; }
    SourceCheck& sources() { return m_sources; }
    const RecordedSources& recordedSources() const { return m_recordedSources; }
    Builder& builder() { return m_builder; }

    /// If set, only these breakpoints are enabled, until the first stop or until the user edits any breakpoint.
    using BreakpointSubset = std::optional<std::vector<BreakpointId>>;
    /// Ends the session that is under way, if any, and then starts this one.
    void launch(const protocol::LaunchRequest& request, const BreakpointSubset& subset = {});
    void stop();
    void proceed();
    void continueAll();
    void step(StepKind kind, bool justMyCode = true);
    void runTo(const std::string& file, int line);
    bool canPause() const;
    void pause();
    void stepBack(StepKind kind);
    void continueBack();
    void runBackTo(const std::string& file, int line);
    void goTo(Moment moment, const ThreadIdx& thread);
    void goToStep(std::uint64_t step);
    /// Enables the breakpoints that this run disabled because of dynamic parallelism on a display GPU.
    void debugAnyway();
    /// Cancels whatever is taking long: a start, a run, a read or a console command.
    void cancelWork();

    void setFocus(const FocusTarget& target);
    void focusWarp(Direction direction);
    void assign(const std::string& expression, const std::string& value);
    void writeMemory(MemorySpace space, std::uint64_t address, std::string_view bytes);
    void console(const std::string& command, bool justMyCode = true);
    void type(const std::string& text, bool endOfInput = false);
    /// At a stop, asks the agent for as much of this run's capture as has been recorded.
    void takeCapture();
    void saveDump(const std::string& path);
    void saveRecording(const std::string& path);

    /// Makes later reads give whole numbers in hexadecimal, and has the views read again.
    void setHexadecimal(bool isOn);
    void snapshot(SnapshotRequest request, QObject* owner, Reads::SnapshotHandler handler);
    /// Replaces the last read of lanes, if that is still under way.
    void readLanes(LanesRequest request, QObject* owner, Reads::LaneHandlers handlers);
    void readMemory(const MemoryRequest& request, QObject* owner, Reads::MemoryHandler handler);

signals:
    void stateChanged();
    void stopped(const warpglass::Stop& stop);
    void focusChanged();
    /// What was read before may no longer be true, and nothing can be read yet.
    void outdated();
    /// The program is stopped, and what was read before may no longer be true.
    void invalidated();
    void ended(const warpglass::Ending& ending);
    /// The user has asked the stopped program for something new.
    void acted();
    /// Something that the user asked for was refused.
    void failed(const warpglass::Error& error);
    void findingAdded(const warpglass::Finding& finding);
    /// Some or all of the findings have been removed.
    void findingsCleared();
    void activitiesReported(const std::vector<warpglass::Activity>& activities);
    void progressChanged();
    /// Each piece of the program's output is emitted twice: as the bytes that it wrote, and then decoded as UTF-8.
    void programWrote(std::string_view bytes);
    void programPrinted(const QString& text);
    void debuggerPrinted(const QString& text);
    /// A log point has printed a line.
    void logged(const QString& text);
    /// A dump or a recording has been written.
    void saved(const QString& path);

private:
    void listen();
    bool isActive() const { return m_state != SessionState::Idle && m_state != SessionState::Stopping; }
    void takeOutput(const protocol::OutputEvent& event);
    void prepareLaunch(const Status& built);
    void sendLaunch(const Result<protocol::LaunchRequest>& request);
    bool isInSubset(BreakpointId id) const;
    void sendBreakpoints();
    void showProgress(const Progress& progress);
    void addFinding(Finding finding);
    void applyLineFacts(const BuiltSource& source);
    void enter(SessionState state);
    void finish(const Ending& ending);
    void dropReads();
    void report(const Error& error);
    /// Has the views read again, if the program is stopped. `focus` is given when the focus may have moved.
    void refreshViews(const std::optional<Focus>& focus);
    template <typename Request>
    void resume(const Request& request);
    template <typename Request>
    void moveFocus(const Request& request);
    template <typename Request>
    void modify(const Request& request);
    template <typename Request>
    void save(const std::string& path);

    AgentConnection m_connection;
    TargetFiles m_files{m_connection};
    Reads m_reads{m_connection};
    CaptureReceiver m_capture{m_connection};
    SourceCheck m_sources{m_connection, m_files};
    RecordedSources m_recordedSources{m_connection};
    Builder m_builder{m_connection, m_files};
    BreakpointList m_breakpoints;
    SessionState m_state = SessionState::Idle;
    protocol::LaunchRequest m_launch;
    std::optional<std::pair<protocol::LaunchRequest, BreakpointSubset>> m_nextLaunch;
    BreakpointSubset m_subset;
    Ending m_ending; ///< The ending that the agent reported while the state was `Stopping`.
    Stop m_stop;
    Focus m_focus;
    std::vector<Finding> m_findings;
    Progress m_progress;
    unsigned m_runCount = 0;
    unsigned m_revision = 0;
    bool m_isHexadecimal = false;
    int m_consoleRequest = 0;
};

} // namespace warpglass::client
