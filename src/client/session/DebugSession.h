#pragma once

#include "client/connection/AgentConnection.h"
#include "client/session/BreakpointList.h"
#include "client/session/Builder.h"
#include "client/session/CaptureReceiver.h"
#include "client/session/Reads.h"
#include "client/sources/SourceCheck.h"
#include "protocol/Messages.h"

namespace warpglass::client {

enum class SessionState { Idle, Starting, Running, Stopped, Stopping };

/// The session as a front end sees it.
///
/// Staleness is decided here alone: whatever may change what a read would give cancels the reads under way,
/// and their handlers are never called. `invalidated` then says when to read again.
class DebugSession : public QObject {
    Q_OBJECT
public:
    explicit DebugSession(const QString& agent, QObject* parent = nullptr);

    SessionState state() const { return m_state; }
    /// What the session that is under way can do. While there is none, that is nothing.
    Capabilities capabilities() const {
        return m_state != SessionState::Idle ? capabilitiesOf(origin()) : Capabilities{};
    }
    /// Whether it can step or continue now.
    bool canMove() const { return m_state == SessionState::Stopped && capabilities().canStep; }
    /// Whether a variable or memory can be changed now.
    bool canEdit() const { return m_state == SessionState::Stopped && capabilities().canWrite; }
    /// How the last session began. It is for wording, as what can be done follows from `capabilities`.
    SessionOrigin origin() const { return m_launch.origin(); }
    /// The path of the last session's dump or program.
    const std::string& subject() const { return m_launch.dump.empty() ? m_launch.program : m_launch.dump; }
    /// The run that is ending will be followed by another.
    bool isRestarting() const { return m_nextLaunch.has_value(); }
    /// The last launch, also after it has ended.
    const protocol::LaunchRequest& launched() const { return m_launch; }
    /// Meaningful while stopped.
    const Focus& focus() const { return m_focus; }
    const Stop& lastStop() const { return m_stop; }
    /// Goes up whenever the program's data may have changed, but not when only the focus moves.
    /// It leaps at a launch, so that the last run's stops do not count as recent.
    unsigned revision() const { return m_revision; }
    const std::vector<Finding>& findings() const { return m_findings; }
    const Progress& progress() const { return m_progress; }
    BreakpointList& breakpoints() { return m_breakpoints; }
    AgentConnection& connection() { return m_connection; }
    TargetFiles& files() { return m_files; }
    CaptureReceiver& capture() { return m_capture; }
    SourceCheck& sources() { return m_sources; }
    Builder& builder() { return m_builder; }

    /// The only breakpoints to be heeded, until the first stop or until any is edited.
    using Heeded = std::optional<std::vector<BreakpointId>>;
    /// Ends the session that is under way, if any, and then starts this one.
    void launch(const protocol::LaunchRequest& request, const Heeded& heeded = {});
    void stop();
    void proceed();
    void continueAll();
    void step(StepKind kind);
    void runTo(const std::string& file, int line);
    void pause();
    /// Brings back the breakpoints that dynamic parallelism on a display GPU has disabled in this run.
    void debugAnyway();
    /// Calls off whatever is taking long: a start, a run, a read or a console command.
    void cancelWork();

    void setFocus(const FocusTarget& target);
    void focusWarp(Direction direction);
    void assign(const std::string& expression, const std::string& value);
    void writeMemory(MemorySpace space, std::uint64_t address, std::string_view bytes);
    void console(const std::string& command);
    void type(const std::string& text, bool endOfInput = false);
    /// At a stop, asks for this run's capture as far as it has come.
    void takeCapture();
    void saveDump(const std::string& path);

    void snapshot(const SnapshotRequest& request, QObject* owner, Reads::SnapshotHandler handler);

    /// Replaces the last read of lanes, if that is still under way.
    void readLanes(const LanesRequest& request, QObject* owner, Reads::LaneHandlers handlers);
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
    /// Some or all of them.
    void findingsCleared();
    void happened(const std::vector<warpglass::Activity>& activities);
    void progressChanged();
    /// The program's output, first as the bytes that it wrote and then decoded as UTF-8.
    void programWrote(std::string_view bytes);
    void programPrinted(const QString& text);
    void debuggerPrinted(const QString& text);
    /// A log point's line.
    void logged(const QString& text);
    void dumpSaved(const QString& path);

private:
    void listen();
    void takeOutput(const protocol::OutputEvent& event);
    void prepareLaunch(const Status& built);
    void sendLaunch(const Result<protocol::LaunchRequest>& request);
    bool isHeeded(BreakpointId id) const;
    void sendBreakpoints();
    void showProgress(const Progress& progress);
    void addFinding(Finding finding);
    void applyLineFacts(const BuiltSource& source);
    void enter(SessionState state);
    void finish(const Ending& ending);
    void dropReads();
    void report(const Error& error);
    void settle(const std::optional<Focus>& focus);
    template <typename Request>
    void move(const Request& request);
    template <typename Request>
    void moveFocus(const Request& request);
    template <typename Request>
    void change(const Request& request);

    AgentConnection m_connection;
    TargetFiles m_files{m_connection};
    Reads m_reads{m_connection};
    CaptureReceiver m_capture{m_connection};
    SourceCheck m_sources{m_connection, m_files};
    Builder m_builder{m_connection, m_files};
    BreakpointList m_breakpoints;
    SessionState m_state = SessionState::Idle;
    protocol::LaunchRequest m_launch;
    std::optional<std::pair<protocol::LaunchRequest, Heeded>> m_nextLaunch;
    Heeded m_heeded;
    Ending m_ending; ///< As the agent has reported it, while stopping.
    Stop m_stop;
    Focus m_focus;
    std::vector<Finding> m_findings;
    Progress m_progress;
    unsigned m_revision = 0;

    int m_consoleRequest = 0;
};

} // namespace warpglass::client
