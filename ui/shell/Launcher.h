#pragma once

#include "client/session/CrashCatcher.h"
#include "client/session/DebugSession.h"

class QWidget;

namespace warpglass::client {
class GpuInventory;
class Profile;
} // namespace warpglass::client

namespace warpglass::ui {

class ConfigurationDialog;

/// Starts sessions from the user's choices, asking for what is missing.
class Launcher final : public QObject {
    Q_OBJECT
public:
    Launcher(QWidget& window, client::DebugSession& session, client::Profile& profile, client::GpuInventory& gpus);

    /// Runs the active configuration; with no program in it yet, asks for one first.
    void start();
    /// Runs it for a capture, passing all breakpoints.
    void startCapture(const CaptureRequest& capture) { startAside(capture, {}); }
    /// Runs it to a new breakpoint, passing all others. That replaces the last such one, unless the user has changed
    /// it.
    void startTo(const Breakpoint& breakpoint);
    /// Traces it, or runs it under Compute Sanitizer.
    void startTool(Tool tool);
    /// Says for each debug run whether it is to list its launches.
    void setLaunchListing(std::function<bool()> isWanted) { m_listsLaunches = std::move(isWanted); }
    /// The same again: the dump, the attach, or the active configuration as it now stands, under the same tool.
    void restart();
    void configure();
    void configureNew();
    void chooseScript();
    void addTarget();
    void editTarget();
    void attach();
    /// Runs the active configuration's program on this machine with no debugger, and opens the dump that it leaves.
    void catchCrash();
    client::CrashCatcher& catcher() { return m_catcher; }

    void chooseDump();
    void chooseDumpOnTarget();
    void openDump(const QString& path);
    void openSampleDump();
    void saveDump();
    /// Takes "PROGRAM [ARGS]", "SCRIPT.py [ARGS]", "launch.json" or "DUMP".
    void openFromCommandLine(const QString& subject, const std::vector<std::string>& arguments);

    /// The sources of the session, or with none under way, of the active configuration's program.
    void listSources(QObject* owner, const std::function<void(const Result<std::vector<std::string>>&)>& handler);

    /// Runs the doctor on the active configuration.
    void examine(bool selfTest, QObject* owner, const std::function<void(const Result<Checkup>&)>& handler);

signals:
    /// A folder that holds the sources of the session that is starting; usually empty.
    void bringsSources(const QString& folder);
    /// The program has been chosen, and its main source is worth showing.
    void programChosen();
    void catching(const QString& program);
    void refused(const QString& message);

private:
    /// The active configuration's launch, with its defaults filled in.
    Launch activeLaunch() const;
    ConfigurationDialog* makeConfigurationDialog();
    void launch(protocol::LaunchRequest request, const client::DebugSession::Heeded& heeded = {});
    void startAside(const std::optional<CaptureRequest>& capture, const std::vector<BreakpointId>& heeded);
    /// Runs the active configuration, once the user has agreed to its commands.
    void launchActive(protocol::LaunchRequest request, const client::DebugSession::Heeded& heeded = {});
    void examineActive(bool selfTest, QObject* owner, const std::function<void(const Result<Checkup>&)>& handler);
    void launchDump(const QString& path, const QString& sources);

    QWidget& m_window;
    client::DebugSession& m_session;
    client::Profile& m_profile;
    client::GpuInventory& m_gpus;
    client::CrashCatcher m_catcher;
    Breakpoint m_lastAim;
    std::function<bool()> m_listsLaunches = [] { return false; };
};

} // namespace warpglass::ui
