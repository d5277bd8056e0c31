#include "client/settings/EditorWorkspace.h"

#include "base/SourcePath.h"
#include "client/Strings.h"
#include "client/files/TextFile.h"
#include "model/Launch.h"
#include "protocol/Json.h"

#include <QDir>

namespace warpglass::client {
namespace {

using protocol::Json;

/// Shell-quotes a value. If `before` ends inside a quote, that quote is closed before the value and reopened after it.
std::string quotedAfter(std::string_view before, const std::string& value) {
    char open = 0;
    for (std::size_t at = 0; at < before.size(); ++at) {
        if (before[at] == '\\' && open != '\'')
            ++at;
        else if (before[at] == open || (open == 0 && (before[at] == '"' || before[at] == '\'')))
            open = open == 0 ? before[at] : '\0';
    }
    const auto quoted = joinArguments({value});
    return quoted == value || open == 0 ? quoted : open + quoted + open;
}

std::string textIn(const Json& object, const char* key) {
    return object.is_object() && object.contains(key) && object[key].is_string() ? object[key].get<std::string>() : "";
}

/// Returns the list under a key. A single value counts as a list of one.
Json listIn(const Json& object, const char* key) {
    const auto value = object.is_object() ? object.value(key, Json::array()) : Json::array();
    return value.is_array() ? value : Json::array({value});
}

} // namespace

EditorWorkspace::EditorWorkspace(const QString& launchFile, QString openFile, std::map<std::string, std::string> inputs)
    : m_folder(QFileInfo(launchFile).absolutePath()), m_tasksFile(m_folder + "/tasks.json"),
      m_openFile(std::move(openFile)), m_inputs(std::move(inputs)) {
    if (m_folder.endsWith("/.vscode"))
        m_folder = QFileInfo(m_folder).path();
}

std::optional<QString> EditorWorkspace::valueOf(const QString& variable) const {
    if (variable.startsWith("env:"))
        return qEnvironmentVariable(variable.mid(4).toUtf8());
    if (const auto input = m_inputs.find(variable.mid(6).toStdString());
        variable.startsWith("input:") && input != m_inputs.end())
        return qt(input->second);
    std::map<QString, QString> values{{"workspaceFolder", m_folder},
                                      {"workspaceFolder:" + QFileInfo(m_folder).fileName(), m_folder},
                                      {"workspaceRoot", m_folder},
                                      {"cwd", m_folder},
                                      {"workspaceFolderBasename", QFileInfo(m_folder).fileName()},
                                      {"userHome", QDir::homePath()},
                                      {"pathSeparator", "/"},
                                      {"/", "/"}};
    if (const QFileInfo file(m_openFile); !m_openFile.isEmpty()) {
        values.insert({{"file", m_openFile},
                       {"fileDirname", file.path()},
                       {"fileDirnameBasename", file.dir().dirName()},
                       {"fileBasename", file.fileName()},
                       {"fileBasenameNoExtension", file.completeBaseName()},
                       {"fileExtname", '.' + file.suffix()},
                       {"fileWorkspaceFolder", m_folder},
                       {"relativeFile", QDir(m_folder).relativeFilePath(m_openFile)},
                       {"relativeFileDirname", QDir(m_folder).relativeFilePath(file.path())}});
    }
    return values.contains(variable) ? std::optional(values.at(variable)) : std::nullopt;
}

std::string EditorWorkspace::expand(std::string_view text, std::set<std::string>& unknown, bool forShell) const {
    std::string expanded;
    while (const auto name = between(text, "${", "}")) {
        const auto whole = concat("${", *name, "}");
        const auto start = text.find("${");
        expanded += text.substr(0, start);
        const auto value = valueOf(qt(*name));
        if (!value)
            unknown.insert(whole);
        expanded += !value ? whole : forShell ? quotedAfter(expanded, value->toStdString()) : value->toStdString();
        text.remove_prefix(start + whole.size());
    }
    return concat(expanded, text);
}

std::string EditorWorkspace::absolute(const std::string& path) const {
    const bool isWhole = isAbsolutePath(path) || path.starts_with("${");
    return QDir::cleanPath(isWhole ? qt(path) : m_folder + '/' + qt(path)).toStdString();
}

std::optional<std::string> EditorWorkspace::commandOfTask(const std::string& label,
                                                          std::set<std::string>& unknown) const {
    const auto text = readSmallFile(m_tasksFile);
    const auto json = parseLooseJson(text ? *text : "");
    std::set<std::string> begun;
    return json ? commandOf(listIn(*json, "tasks"), label, unknown, begun) : std::nullopt;
}

std::optional<std::string> EditorWorkspace::commandOf(const Json& tasks, const std::string& label,
                                                      std::set<std::string>& unknown,
                                                      std::set<std::string>& begun) const {
    constexpr std::size_t mostTasks = 64;
    const auto task =
        std::find_if(tasks.begin(), tasks.end(), [&](const Json& each) { return textIn(each, "label") == label; });
    if (task == tasks.end() || begun.size() > mostTasks)
        return std::nullopt;
    if (!begun.insert(label).second)
        return "true";
    std::vector<std::string> steps;
    for (const auto& earlier : listIn(*task, "dependsOn")) {
        const auto step = earlier.is_string() ? commandOf(tasks, earlier, unknown, begun) : std::nullopt;
        if (!step)
            return std::nullopt;
        steps.push_back(*step);
    }
    const auto type = textIn(*task, "type");
    if (auto command = textIn(*task, "command"); !command.empty()) {
        if (!type.empty() && type != "shell" && type != "process" && type != "cppbuild")
            return std::nullopt;
        command = type == "process" ? joinArguments({expand(command, unknown)}) : expand(command, unknown, true);
        for (const auto& argument : listIn(*task, "args"))
            command +=
                " " + joinArguments({expand(
                          argument.is_string() ? argument.get<std::string>() : textIn(argument, "value"), unknown)});
        const auto folder = absolute(expand(textIn(task->value("options", Json()), "cwd"), unknown));
        steps.push_back(concat("(cd ", joinArguments({folder}), " && ", command, ")"));
    }
    return steps.empty() ? std::nullopt : std::optional(join(steps, " && "));
}

} // namespace warpglass::client
