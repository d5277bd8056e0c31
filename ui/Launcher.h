#pragma once

#include "client/DebugSession.h"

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
    /// The same again: the dump, or the active configuration as it now stands.
    void restart();
    void configure();
    void configureNew();
    void chooseDump();
    void openDump(const QString& path);
    void openSampleDump();
    void saveDump();
    /// Takes "PROGRAM [ARGS]" or "DUMP".
    void openFromCommandLine(const QStringList& arguments);

    /// The sources of the session, or with none under way, of the active configuration's program.
    void listSources(QObject* owner, const std::function<void(const Result<std::vector<std::string>>&)>& handler);

    /// Runs the doctor on the active configuration.
    void examine(bool selfTest, QObject* owner, const std::function<void(const Result<Checkup>&)>& handler);

signals:
    /// A folder that holds the sources of the session that is starting; usually empty.
    void bringsSources(const QString& folder);
    /// The program has been chosen, and its main source is worth showing.
    void programChosen();
    void refused(const QString& message);

private:
    /// The active configuration's launch, with its defaults filled in.
    Launch activeLaunch() const;
    ConfigurationDialog* makeConfigurationDialog();
    void launchDump(const QString& path, const QString& sources);

    QWidget& m_window;
    client::DebugSession& m_session;
    client::Profile& m_profile;
    client::GpuInventory& m_gpus;
};

} // namespace warpglass::ui
