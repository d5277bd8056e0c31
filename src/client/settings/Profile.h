#pragma once

#include "client/session/BreakpointList.h"
#include "client/settings/Settings.h"

#include <QTimer>
#include <functional>

namespace warpglass::client {

/// The user's settings while the program runs. Every change is saved a moment later,
/// and the breakpoint list always belongs to the active configuration.
class Profile : public QObject {
    Q_OBJECT
public:
    Profile(const QString& path, BreakpointList& breakpoints);
    ~Profile() override;

    const Settings& settings() const { return m_settings; }
    const Configuration& configuration() const { return m_settings.configuration(); }
    /// What was wrong with the file, if anything.
    const std::string& loadProblem() const { return m_loadProblem; }

    void edit(const std::function<void(Settings&)>& change);
    /// Makes the configuration for this program the active one, adding it with the same target if need be.
    void useProgram(const Launch& launch);
    void addWatch(const QString& expression) { addTo(&Configuration::watches, expression); }
    void addWarpWatch(const QString& expression) { addTo(&Configuration::warpWatch, expression); }
    void rememberDump(const std::string& path);

signals:
    void changed();
    void saveFailed(const QString& message);

private:
    void addTo(std::vector<std::string> Configuration::*list, const QString& expression);
    void save();
    void takeBreakpoints();

    SettingsFile m_file;
    BreakpointList& m_breakpoints;
    Settings m_settings;
    Settings m_saved;
    std::string m_loadProblem;
    QTimer m_saveTimer;
};

/// For a configuration that names no working folder: its program's, unless that is uploaded or found by a search.
std::string defaultFolder(const Launch& launch, const Target& target);

/// The name under which a configuration is listed.
std::string displayName(const Configuration& configuration);

} // namespace warpglass::client
