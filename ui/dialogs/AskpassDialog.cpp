#include "dialogs/AskpassDialog.h"

#include "dialogs/FormDialog.h"
#include "widgets/Theme.h"

#include <QApplication>
#include <QFile>
#include <QPushButton>

namespace warpglass::ui {
namespace {

class AskpassDialog final : public FormDialog {
public:
    explicit AskpassDialog(const QString& prompt) : FormDialog(nullptr, tr("Warpglass: SSH")) {
        setWindowIcon(icon(Glyph::Application));
        setWindowFlag(Qt::WindowStaysOnTopHint);
        setMinimumWidth(520);
        const bool isHostKey = prompt.contains("(yes/no");
        if (isHostKey)
            setWindowTitle(tr("Warpglass: Unknown Host"));
        auto* question = plainLabel(isHostKey ? prompt.section(" (yes/no", 0, 0) + '?' : prompt.trimmed());
        question->setWordWrap(true);
        question->setTextInteractionFlags(Qt::TextSelectableByMouse);
        form()->addRow(question);
        if (!isHostKey && qEnvironmentVariableIsEmpty("SSH_ASKPASS_PROMPT")) {
            m_secret = lineEdit("secret", tr("given to ssh, and not kept"));
            m_secret->setEchoMode(QLineEdit::Password);
            form()->addRow(m_secret);
            m_secret->setFocus();
            return;
        }
        // Cancel is the default button, so that a stray Enter does not grant trust.
        buttons()->button(QDialogButtonBox::Ok)->setText(isHostKey ? tr("&Trust This Host") : tr("&Allow"));
        buttons()->button(QDialogButtonBox::Cancel)->setDefault(true);
        buttons()->button(QDialogButtonBox::Cancel)->setFocus();
    }

private:
    Status apply() override {
        QFile output;
        const auto answer = m_secret != nullptr ? m_secret->text().toUtf8() : "yes";
        if (!output.open(1, QIODevice::WriteOnly | QIODevice::Unbuffered) || output.write(answer + '\n') < 0)
            return failure("ssh is no longer waiting for the answer.");
        return Done{};
    }

    QLineEdit* m_secret = nullptr;
};

} // namespace

int answerSsh(const QString& prompt) {
    applyTheme(client::Theme::System);
    auto* dialog = new AskpassDialog(prompt);
    QApplication::setQuitOnLastWindowClosed(false);
    QObject::connect(dialog, &QDialog::finished,
                     [](int result) { QApplication::exit(result == QDialog::Accepted ? 0 : 1); });
    dialog->show();
    dialog->activateWindow();
    return QApplication::exec();
}

} // namespace warpglass::ui
