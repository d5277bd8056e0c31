#pragma once

#include "protocol/Payload.h"

#include <QString>
#include <map>
#include <optional>
#include <set>

namespace warpglass::client {

/// The folder that a `launch.json` belongs to, and what its `${variables}` mean there.
class EditorWorkspace {
public:
    /// `inputs` are the defaults of `${input:NAME}`.
    EditorWorkspace(const QString& launchFile, QString openFile, std::map<std::string, std::string> inputs);

    const QString& folder() const { return m_folder; }

    /// Replaces the `${variables}` in a text. Those without a known value are left as they are, and added to `unknown`.
    /// With `forShell`, each value is quoted so that the shell takes it literally.
    std::string expand(std::string_view text, std::set<std::string>& unknown, bool forShell = false) const;

    /// Resolves a relative path against the workspace's folder.
    std::string absolute(const std::string& path) const;

    /// Returns one shell command that runs a task of `tasks.json` after its dependencies, or nothing if it has none.
    std::optional<std::string> commandOfTask(const std::string& label, std::set<std::string>& unknown) const;

private:
    std::optional<QString> valueOf(const QString& variable) const;
    std::optional<std::string> commandOf(const nlohmann::json& tasks, const std::string& label,
                                         std::set<std::string>& unknown, std::set<std::string>& begun) const;

    QString m_folder;
    QString m_tasksFile;
    QString m_openFile;
    std::map<std::string, std::string> m_inputs;
};

} // namespace warpglass::client
