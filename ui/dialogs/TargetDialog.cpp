#include "dialogs/TargetDialog.h"

#include "base/Text.h"
#include "client/Strings.h"
#include "client/connection/AgentConnection.h"
#include "client/connection/HostSurvey.h"
#include "protocol/Messages.h"
#include "widgets/Controls.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>

namespace warpglass::ui {
namespace {

using client::Target;

QPlainTextEdit* linesEdit(const char* name, const QString& placeholder) {
    auto* edit = new QPlainTextEdit;
    edit->setObjectName(name);
    edit->setPlaceholderText(placeholder);
    edit->setTabChangesFocus(true);
    edit->setFixedHeight(3 * edit->fontMetrics().lineSpacing() + 6);
    return edit;
}

std::string textOf(const QLineEdit* edit) {
    return edit->text().trimmed().toStdString();
}

QString addressOf(const Target& target) {
    return qt(concat(target.user, target.user.empty() ? "" : "@",
                     contains(target.host, ":") ? concat("[", target.host, "]") : target.host,
                     target.port ? concat(":", *target.port) : ""));
}

QString verdictOn(const Checkup& checkup, bool usesServer) {
    QString found;
    for (const auto& check : checkup.checks) {
        // With a cuda-gdbserver, the GPU is elsewhere.
        if (check.verdict == Verdict::Fail && (!usesServer || check.subject == Subject::CudaGdb))
            return TargetDialog::tr("Connected, and the agent runs. The step “%1” failed. %2 %3")
                .arg(qt(describe(check.subject)), qt(check.text), qt(check.remedy));
        if (check.subject == Subject::CudaGdb)
            found += " cuda-gdb: " + qt(check.text);
    }
    for (const auto& gpu : checkup.machine.gpus)
        found += qt(concat(" ", describe(gpu), ": ", describe(gpu.mode), "."));
    return TargetDialog::tr("It works.") + found +
           (usesServer ? TargetDialog::tr(" cuda-gdbserver was not tried, as connecting would use up its one session.")
                       : "");
}

} // namespace

TargetDialog::TargetDialog(QWidget* parent, client::Profile& profile, client::Transport::Programs programs,
                           const Target& target)
    : FormDialog(parent, tr("Target")), m_profile(profile), m_programs(std::move(programs)), m_formerName(target.name),
      m_kind(new QComboBox), m_address(lineEdit("address", tr("user@host:port, or a host from ~/.ssh/config"))),
      m_options(linesEdit("sshOptions", tr("KEY=VALUE on each line, such as ProxyJump=gateway"))),
      m_sshCommand(lineEdit("sshCommand", "ssh")), m_distribution(new QComboBox),
      m_prefix(lineEdit("prefix", tr("such as: srun --gpus 1 --unbuffered, or docker exec -i NAME"))),
      m_cudaGdb(lineEdit("cudaGdb", tr("found by itself"))),
      m_server(lineEdit("server", tr("host:port, if one has the program"))),
      m_sysroot(lineEdit("sysroot", tr("a copy of the server's libraries; else they are fetched"))),
      m_mappings(linesEdit("mappings", tr("FOLDER HERE => FOLDER THERE on each line; else sources are fetched"))),
      m_name(lineEdit("name", tr("taken from the above"))), m_result(plainLabel({}, "testResult")) {
    setMinimumWidth(680);
    buildForm();
    load(target);
    auto* buttons = findChild<QDialogButtonBox*>();
    buttons->addButton(pushButton("testTarget", tr("&Test"), this, [this] { test(); }), QDialogButtonBox::ResetRole);
    if (!m_formerName.empty())
        buttons->addButton(pushButton("deleteTarget", tr("Delete"), this, [this] { remove(); }),
                           QDialogButtonBox::ResetRole);
    connect(m_kind, &QComboBox::currentIndexChanged, this, &TargetDialog::followKind);
    followKind();
    client::listDistributions(this, [this](const QStringList& names) {
        const auto chosen = m_distribution->currentText();
        m_distribution->addItems(names);
        m_distribution->setEditText(chosen.isEmpty() && m_formerName.empty() ? names.value(0) : chosen);
    });
}

void TargetDialog::buildForm() {
    m_kind->setObjectName("kind");
    m_kind->addItem(tr("Over SSH"), static_cast<int>(Target::Kind::Ssh));
    m_kind->addItem(tr("In WSL 2"), static_cast<int>(Target::Kind::Wsl));
    m_kind->addItem(tr("On this machine, for a cuda-gdbserver or a container"), static_cast<int>(Target::Kind::Local));
    m_distribution->setObjectName("distribution");
    m_distribution->setEditable(true);
    m_distribution->lineEdit()->setPlaceholderText(tr("the default one"));
    m_result->setWordWrap(true);
    m_result->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_result->setAlignment(Qt::AlignTop);
    m_result->setMinimumHeight(4 * fontMetrics().lineSpacing());
    form()->addRow(tr("&Run cuda-gdb"), m_kind);
    form()->addRow(tr("&Host"), m_address);
    form()->addRow(tr("SSH &options"), m_options);
    form()->addRow(tr("SSH &client"), m_sshCommand);
    form()->addRow(tr("&Distribution"), m_distribution);
    form()->addRow(tr("Command &prefix"), m_prefix);
    form()->addRow(tr("cuda-&gdb"), m_cudaGdb);
    form()->addRow(tr("cuda-gdb&server"), m_server);
    form()->addRow(tr("S&ysroot"), m_sysroot);
    form()->addRow(tr("Path &mappings"), m_mappings);
    form()->addRow(tr("&Name"), m_name);
    form()->addRow(m_result);
}

void TargetDialog::load(const Target& target) {
    m_kind->setCurrentIndex(target.name.empty() ? 0 : m_kind->findData(static_cast<int>(target.kind)));
    m_address->setText(addressOf(target));
    m_options->setPlainText(qt(join(target.sshOptions, "\n")));
    m_sshCommand->setText(qt(target.sshCommand));
    m_distribution->setEditText(qt(target.distribution));
    m_prefix->setText(qt(joinArguments(target.prefix)));
    m_cudaGdb->setText(qt(target.cudaGdb));
    m_server->setText(qt(target.server.address));
    m_sysroot->setText(qt(target.server.sysroot));
    for (const auto& [local, remote] : target.mappings)
        m_mappings->appendPlainText(qt(concat(local, " => ", remote)));
    m_name->setText(qt(target.name));
    m_address->setFocus();
}

void TargetDialog::followKind() {
    const auto kind = static_cast<Target::Kind>(m_kind->currentData().toInt());
    for (QWidget* field : std::initializer_list<QWidget*>{m_address, m_options, m_sshCommand})
        form()->setRowVisible(field, kind == Target::Kind::Ssh);
    form()->setRowVisible(m_distribution, kind == Target::Kind::Wsl);
}

Result<Target> TargetDialog::typed() const {
    const auto kind = static_cast<Target::Kind>(m_kind->currentData().toInt());
    WG_TRY(target,
           kind == Target::Kind::Ssh ? client::parseTarget("ssh://" + textOf(m_address)) : Target{.kind = kind});
    if (kind == Target::Kind::Ssh) {
        target.sshOptions = linesOf(m_options);
        target.sshCommand = textOf(m_sshCommand);
    } else if (kind == Target::Kind::Wsl) {
        target.distribution = textOf(m_distribution->lineEdit());
    }
    WG_TRY(prefix, splitArguments(textOf(m_prefix)));
    target.prefix = prefix;
    target.cudaGdb = textOf(m_cudaGdb);
    target.server = {textOf(m_server), textOf(m_sysroot)};
    for (const auto& line : linesOf(m_mappings)) {
        const auto sides = qt(line).split("=>");
        if (sides.size() != 2 || sides[0].trimmed().isEmpty() || !sides[1].trimmed().startsWith('/'))
            return badInput(concat("The mapping \"", line, "\" is not FOLDER HERE => /FOLDER/THERE."));
        target.mappings.push_back({sides[0].trimmed().toStdString(), sides[1].trimmed().toStdString()});
    }
    target.name = textOf(m_name);
    target.name = client::displayName(target);
    WG_CHECK(validate(target));
    return std::move(target);
}

void TargetDialog::test() {
    const auto target = typed();
    if (!passes(target ? Status(Done{}) : target.error()))
        return;
    if (m_trial == nullptr) {
        m_trial = new client::AgentConnection(m_programs.agent, this);
        m_trial->setAskpass(m_programs.askpass);
        connect(m_trial, &client::AgentConnection::progressed, this, [this](const Progress& progress) {
            if (!progress.text.empty())
                m_result->setText(
                    qt(concat(progress.text, "… ", progress.percent ? concat(*progress.percent, " %") : "")));
        });
        connect(m_trial, &client::AgentConnection::connected, this,
                [this] { m_result->setText(tr("Connected. Looking for cuda-gdb and the GPUs…")); });
    }
    m_trial->hangUp();
    m_trial->setTarget(*target);
    m_result->setText(tr("Testing…"));
    m_trial->send(protocol::Examine{.cudaGdb = target->cudaGdb}, this,
                  [this, usesServer = !target->server.address.empty()](const Result<Checkup>& checkup) {
                      m_result->setText(checkup ? verdictOn(*checkup, usesServer) : qt(checkup.error().message));
                  });
}

Status TargetDialog::apply() {
    WG_TRY(target, typed());
    if (target.name != m_formerName && m_profile.settings().findTarget(target.name) != nullptr)
        return badInput(concat("There is a target named ", target.name, " already."));
    m_profile.edit([&](client::Settings& settings) {
        settings.replaceTarget(m_formerName, target);
        settings.configuration().target = target.name;
    });
    return Done{};
}

void TargetDialog::remove() {
    m_profile.edit([this](client::Settings& settings) { settings.replaceTarget(m_formerName, std::nullopt); });
    reject();
}

} // namespace warpglass::ui
