#pragma once

#include "client/connection/Target.h"
#include "model/Breakpoint.h"
#include "model/Launch.h"
#include "model/Values.h"

#include <QString>

namespace warpglass::client {

/// One program to debug, with all that the user has set up for it.
struct Configuration {
    std::string name;
    Launch launch;
    std::vector<Breakpoint> breakpoints;
    std::vector<std::string> watches;
    std::vector<std::string> warpWatch; ///< The columns of Warp Watch.
    std::string target;                 ///< By name; empty for this machine.
    std::string cudaGdb;                ///< In place of the target's.
    bool isUnconfirmed = false;         ///< It came from elsewhere, and the user has yet to agree to its commands.

    bool operator==(const Configuration&) const = default;
};

enum class Theme { System, Light, Dark };

struct Layout {
    std::string geometry; ///< Qt's own bytes, in Base64.
    std::string docks;
    std::vector<std::string> openFiles;
    LaneScope warpWatchScope = LaneScope::Warp;
    bool valuesInSource = true;

    bool operator==(const Layout&) const = default;
};

struct Settings {
    static constexpr int currentVersion = 1;

    int version = currentVersion;
    std::vector<Configuration> configurations{Configuration{}}; ///< Never empty; the first may have no program yet.
    unsigned active = 0;
    std::vector<std::string> sourceFolders;
    std::vector<std::string> recentDumps;
    std::string cudaGdb;
    Theme theme = Theme::System;
    Layout layout;
    std::vector<Target> targets;
    std::string editor; ///< A command, with {file} and {line}.

    bool operator==(const Settings&) const = default;
    Configuration& configuration() { return configurations[active]; }
    const Configuration& configuration() const { return configurations[active]; }

    const Target* findTarget(const std::string& name) const;
    /// The active configuration's, with the cuda-gdb to use there.
    Target target() const;
    /// Adds, changes or deletes one. The configurations that name it follow.
    void replaceTarget(const std::string& name, const std::optional<Target>& target);
};

/// Settings from a later release are an error of kind `Unavailable`.
Result<Settings> parseSettings(std::string_view text);

/// The settings on disk. Whatever goes wrong, what the file held is never lost.
class SettingsFile {
public:
    struct Loaded {
        Settings settings;
        std::string problem; ///< For the user; empty when all is well.
    };

    explicit SettingsFile(QString path) : m_path(std::move(path)) {}

    /// Sets a damaged file aside. One that is from a later release, or cannot be read, is left alone and never saved
    /// to.
    Loaded load();
    /// Replaces the file in one step, or not at all.
    Status save(const Settings& settings) const;

    /// Saves `now`, merged with what other windows have saved since this one had `before`.
    Status saveChanges(const Settings& before, const Settings& now);

private:
    Loaded leaveAlone(const std::string& why);
    Loaded setAside(const std::string& why);

    QString m_path;
    bool m_mayWrite = true;
};

} // namespace warpglass::client
