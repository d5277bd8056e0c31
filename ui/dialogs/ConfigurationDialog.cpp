#include "dialogs/ConfigurationDialog.h"

#include "base/Text.h"
#include "client/Strings.h"
#include "client/connection/GpuInventory.h"
#include "dialogs/TargetFileDialog.h"
#include "widgets/Controls.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDir>
#include <QFormLayout>
#include <QLineEdit>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QPushButton>

namespace warpglass::ui {
namespace {

using Environment = std::map<std::string, std::string>;

/// A variable on one line. Line breaks in its value are shown as ↵, and bytes that are not UTF-8 as U+FFFD.
QString environmentLine(const Environment::value_type& variable) {
    return qt(concat(variable.first, "=", variable.second)).replace('\n', u'↵').replace('\r', u'↵');
}

/// A line that is still as `environmentLine` showed it keeps its exact value from `before`.
Result<Environment> parseEnvironment(const QString& text, const Environment& before) {
    Environment environment;
    for (const auto& line : text.split('\n')) {
        if (line.trimmed().isEmpty())
            continue;
        WG_TRY(entry, parseEnvironmentEntry(line.toStdString()));
        const auto old = before.find(entry.first);
        const bool isUntouched = old != before.end() && environmentLine(*old) == line;
        const bool hadLineBreaks = old != before.end() && contains(old->second, "\n");
        environment[entry.first] = isUntouched     ? old->second
                                   : hadLineBreaks ? replaceAll(entry.second, "↵", "\n")
                                                   : entry.second;
    }
    return environment;
}

/// An argument that is not UTF-8 cannot be shown as it is, so one that was not edited gets its bytes back.
std::vector<std::string> withOriginalBytes(std::vector<std::string> arguments, std::vector<std::string> before) {
    for (auto& argument : arguments) {
        const auto old = std::ranges::find(before, qt(argument), [](const std::string& each) { return qt(each); });
        if (old != before.end()) {
            argument = *old;
            before.erase(old);
        }
    }
    return arguments;
}

/// Saved paths must mean the same wherever Warpglass is started next. A bare name is left for `PATH`.
/// On a remote target, a relative path starts from the home folder.
std::string settledPath(const QLineEdit* field, bool onTarget) {
    auto path = field->text().trimmed();
    // As Explorer copies it.
    if (path.size() > 2 && path.startsWith('"') && path.endsWith('"'))
        path = path.mid(1, path.size() - 2);
    if (onTarget)
        return (path == "~" || path.startsWith("~/") ? path.replace(0, 1, '.') : path).toStdString();
    if (path == "~" || path.startsWith("~/"))
        path.replace(0, 1, QDir::homePath());
    const bool here = !path.isEmpty() && QFileInfo::exists(path) && QDir::isRelativePath(path);
    return (here ? QDir::cleanPath(QDir::current().filePath(path)) : path).toStdString();
}

} // namespace

ConfigurationDialog::ConfigurationDialog(QWidget* parent, client::Profile& profile, const client::GpuInventory& gpus,
                                         client::AgentConnection& agent)
    : FormDialog(parent, tr("Configurations")), m_profile(profile), m_gpus(gpus), m_agent(agent),
      m_configurations(profile.settings().configurations), m_list(new QListWidget),
      m_name(lineEdit("name", tr("the program's name"))), m_program(lineEdit("program", tr("built with nvcc -g -G"))),
      m_arguments(lineEdit("arguments", tr("quote those with spaces; nothing is expanded"))),
      m_folder(lineEdit("folder", tr("the program's folder"))),
      m_build(lineEdit("build", tr("a shell command, such as make; it runs in the working folder"))),
      m_follow(
          lineEdit("follow", tr("for a launcher script: the name of the program or Python script that it starts"))),
      m_cudaGdb(lineEdit("ownCudaGdb", tr("the target's"))), m_commands(new QPlainTextEdit),
      m_environment(new QPlainTextEdit), m_gpu(new QComboBox),
      m_debugAnyway(new QCheckBox(tr("&Debug dynamic parallelism even on a GPU that drives a display"))),
      m_probes(new QCheckBox(tr("&Compile conditions, watchpoints and captures into the kernels as they load"))),
      m_upload(new QCheckBox(tr("It is on this machine: &upload it to the target before each launch"))) {
    resize(820, 520);
    body()->insertLayout(0, buildList());
    m_environment->setObjectName("environment");
    m_environment->setPlaceholderText(tr("NAME=VALUE, one on each line"));
    m_environment->setTabChangesFocus(true);
    m_gpu->setObjectName("gpu");
    m_gpu->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    addPathRow(tr("&Program"), m_program, PathKind::File, [this] { return browseTarget(m_program); });
    m_upload->setObjectName("upload");
    form()->addRow(QString(), m_upload);
    form()->addRow(tr("&Arguments"), m_arguments);
    addPathRow(tr("&Working folder"), m_folder, PathKind::Folder, [this] { return browseTarget(m_folder); });
    form()->addRow(tr("&Build first"), m_build);
    form()->addRow(tr("&Environment"), m_environment);
    form()->addRow(tr("&Follow the child"), m_follow);
    form()->addRow(tr("cuda-gdb"), m_cudaGdb);
    m_commands->setObjectName("commands");
    m_commands->setPlaceholderText(tr("for cuda-gdb before the start, one on each line"));
    m_commands->setTabChangesFocus(true);
    m_commands->setMaximumHeight(4 * fontMetrics().height());
    form()->addRow(tr("Co&mmands"), m_commands);
    form()->addRow(tr("&GPU"), m_gpu);
    m_probes->setObjectName("probes");
    form()->addRow(QString(), m_probes);
    m_debugAnyway->setObjectName("debugAnyway");
    form()->addRow(QString(), m_debugAnyway);
    form()->addRow(tr("&Name"), m_name);
    load(profile.settings().active);

    connect(&gpus, &client::GpuInventory::changed, this, [this] {
        m_configurations[m_current].launch.gpu = m_gpu->currentData().toString().toStdString();
        listGpus();
    });
}

QLayout* ConfigurationDialog::buildList() {
    m_list->setFixedWidth(200);
    m_list->setAccessibleName(tr("Configurations"));
    connect(m_list, &QListWidget::currentRowChanged, this, &ConfigurationDialog::select, Qt::QueuedConnection);
    auto* buttons = new QHBoxLayout;
    buttons->setSpacing(3);
    const auto addButton = [&](const QString& text, const char* name, const std::function<void()>& onClick) {
        auto* button = pushButton(name, text, this, onClick);
        button->setFixedWidth(64);
        buttons->addWidget(button);
        m_choosers << button;
    };
    addButton(tr("New"), "newConfiguration", [this] { add({.target = m_configurations[m_current].target}); });
    addButton(tr("Copy"), "copyConfiguration", [this] {
        if (!passes(store()))
            return;
        auto copy = m_configurations[m_current];
        copy.name = client::displayName(copy) + " (copy)";
        add(std::move(copy));
    });
    addButton(tr("Delete"), "deleteConfiguration", [this] { removeCurrent(); });
    auto* column = new QVBoxLayout;
    column->setSpacing(5);
    column->addWidget(m_list);
    column->addLayout(buttons);
    return column;
}

void ConfigurationDialog::startWithNew() {
    if (!m_configurations[m_current].launch.program.empty())
        add({.target = m_configurations[m_current].target});
}

void ConfigurationDialog::holdToCurrent() {
    m_list->setEnabled(false);
    for (auto* chooser : m_choosers)
        chooser->setEnabled(false);
}

void ConfigurationDialog::add(client::Configuration configuration) {
    if (!passes(store()))
        return;
    m_configurations.push_back(std::move(configuration));
    load(static_cast<unsigned>(m_configurations.size() - 1));
}

void ConfigurationDialog::removeCurrent() {
    m_configurations.erase(m_configurations.begin() + m_current);
    if (m_configurations.empty())
        m_configurations.emplace_back();
    load(m_current > 0 ? m_current - 1 : 0);
}

void ConfigurationDialog::select(int row) {
    if (row >= 0 && passes(store())) {
        load(static_cast<unsigned>(row));
        m_list->setFocus();
    } else {
        const QSignalBlocker quiet(m_list);
        m_list->setCurrentRow(static_cast<int>(m_current));
    }
}

void ConfigurationDialog::load(unsigned index) {
    m_current = index;
    const QSignalBlocker quiet(m_list);
    m_list->clear();
    for (const auto& configuration : m_configurations)
        m_list->addItem(qt(client::displayName(configuration)));
    m_list->setCurrentRow(static_cast<int>(index));

    const auto& launch = m_configurations[index].launch;
    m_name->setText(qt(m_configurations[index].name));
    m_program->setText(qt(launch.program));
    m_arguments->setText(qt(joinArguments(launch.args)));
    m_folder->setText(qt(launch.cwd));
    m_build->setText(qt(launch.build));
    m_follow->setText(qt(launch.follow));
    m_cudaGdb->setText(qt(m_configurations[index].cudaGdb));
    m_commands->setPlainText(qt(launch.commands).join('\n'));
    QStringList lines;
    for (const auto& variable : launch.env)
        lines << environmentLine(variable);
    m_environment->setPlainText(lines.join('\n'));
    m_environment->document()->setModified(false);
    const auto* target = m_profile.settings().findTarget(m_configurations[index].target);
    form()->setRowVisible(m_upload, target != nullptr && target->needsUploads());
    m_upload->setChecked(launch.upload);
    m_probes->setChecked(launch.probes);
    m_debugAnyway->setChecked(launch.debugAnyway);
    listGpus();
    m_program->setFocus();
}

bool ConfigurationDialog::isOnTarget(const QLineEdit* field) const {
    const auto* target = m_profile.settings().findTarget(m_configurations[m_current].target);
    return target != nullptr && target->isRemote() &&
           !(field == m_program && m_upload->isChecked() && target->needsUploads());
}

bool ConfigurationDialog::browseTarget(QLineEdit* field) {
    // Windows' own dialog reaches into WSL too.
    if (!isOnTarget(field) || m_configurations[m_current].target != m_agent.target().name ||
        !m_agent.target().needsUploads())
        return false;
    const bool isProgram = field == m_program;
    chooseOnTarget(this, m_agent, isProgram ? tr("Program") : tr("Working Folder"),
                   isProgram ? Wanted::File : Wanted::Folder, qt(settledPath(field, true)),
                   [field](const QString& path) { field->setText(path); });
    return true;
}

void ConfigurationDialog::listGpus() {
    const auto chosen = qt(m_configurations[m_current].launch.gpu);
    m_gpu->clear();
    const auto& machine = m_gpus.list();
    m_gpu->addItem(machine && machine->gpus.empty() ? tr("None found. %1").arg(qt(machine->problem))
                                                    : tr("All of them"),
                   QString());
    for (const auto& gpu : machine ? machine->gpus : std::vector<Gpu>())
        m_gpu->addItem(qt(concat(gpu.index, ": ", gpu.name, ", ", describe(gpu.mode))), qt(gpu.uuid));
    if (!chosen.isEmpty() && m_gpu->findData(chosen) < 0)
        m_gpu->addItem(chosen, chosen);
    m_gpu->setCurrentIndex(std::max(0, m_gpu->findData(chosen)));
}

Status ConfigurationDialog::store() {
    auto& configuration = m_configurations[m_current];
    WG_TRY(arguments, splitArguments(m_arguments->text().toStdString()));
    if (m_environment->document()->isModified()) {
        WG_TRY(environment, parseEnvironment(m_environment->toPlainText(), configuration.launch.env));
        configuration.launch.env = std::move(environment);
    }
    configuration.name = m_name->text().trimmed().toStdString();
    configuration.launch.program = settledPath(m_program, isOnTarget(m_program));
    configuration.launch.args = withOriginalBytes(std::move(arguments), configuration.launch.args);
    configuration.launch.build = m_build->text().trimmed().toStdString();
    configuration.launch.follow = m_follow->text().trimmed().toStdString();
    configuration.cudaGdb = m_cudaGdb->text().trimmed().toStdString();
    configuration.launch.commands.clear();
    for (const auto& line : m_commands->toPlainText().split('\n', Qt::SkipEmptyParts))
        configuration.launch.commands.push_back(line.toStdString());
    configuration.launch.upload = m_upload->isChecked();
    configuration.launch.probes = m_probes->isChecked();
    configuration.launch.debugAnyway = m_debugAnyway->isChecked();
    configuration.launch.cwd = settledPath(m_folder, isOnTarget(m_folder));
    configuration.launch.gpu = m_gpu->currentData().toString().toStdString();
    return Done{};
}

Status ConfigurationDialog::apply() {
    WG_CHECK(store());
    m_profile.edit([this](client::Settings& settings) {
        settings.configurations = m_configurations;
        settings.active = m_current;
    });
    return Done{};
}

} // namespace warpglass::ui
