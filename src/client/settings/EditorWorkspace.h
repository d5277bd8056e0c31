#pragma once

#include "base/Result.h"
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

    /// Leaves those that it cannot tell as they are, and adds them to `unknown`.
    /// For a shell's command, each value is quoted so that it stays text.
    std::string expand(std::string_view text, std::set<std::string>& unknown, bool forShell = false) const;

    /// A relative path starts from the folder.
    std::string absolute(const std::string& path) const;

    /// The shell command of a task in `tasks.json`, after those that it depends on. Nothing if there is none.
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
