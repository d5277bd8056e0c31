#include "dialogs/PreferencesDialog.h"

#include "base/Text.h"
#include "client/Strings.h"
#include "client/settings/Profile.h"
#include "dialogs/FormDialog.h"
#include "widgets/Controls.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPlainTextEdit>

namespace warpglass::ui {
namespace {

class PreferencesDialog final : public FormDialog {
public:
    PreferencesDialog(QWidget* parent, client::Profile& profile)
        : FormDialog(parent, tr("Preferences")), m_profile(profile) {
        resize(600, 260);
        const auto& settings = profile.settings();
        m_theme->setObjectName("theme");
        m_theme->addItem(tr("As the system"), static_cast<int>(client::Theme::System));
        m_theme->addItem(tr("Light"), static_cast<int>(client::Theme::Light));
        m_theme->addItem(tr("Dark"), static_cast<int>(client::Theme::Dark));
        m_theme->setCurrentIndex(m_theme->findData(static_cast<int>(settings.theme)));
        m_cudaGdb->setText(qt(settings.cudaGdb));
        m_folders->setPlainText(qt(join(settings.sourceFolders, "\n")));
        m_folders->setPlaceholderText(tr("Where to look for sources that have moved, one folder on each line"));
        m_folders->setTabChangesFocus(true);
        form()->addRow(tr("&Theme"), m_theme);
        addPathRow(tr("cuda-&gdb"), m_cudaGdb, PathKind::File);
        m_editor->setText(qt(settings.editor));
        form()->addRow(tr("&Editor"), m_editor);
        form()->addRow(tr("&Source folders"), m_folders);
    }

private:
    Status apply() override {
        m_profile.edit([this](client::Settings& settings) {
            settings.theme = static_cast<client::Theme>(m_theme->currentData().toInt());
            settings.cudaGdb = m_cudaGdb->text().trimmed().toStdString();
            settings.editor = m_editor->text().trimmed().toStdString();
            settings.sourceFolders = linesOf(m_folders);
        });
        return Done{};
    }

    client::Profile& m_profile;
    QComboBox* m_theme = new QComboBox;
    QLineEdit* m_cudaGdb = lineEdit("cudaGdb", tr("found by itself"));
    QLineEdit* m_editor = lineEdit("editor", tr("found by itself, or a command such as: code -g {file}:{line}"));
    QPlainTextEdit* m_folders = new QPlainTextEdit;
};

} // namespace

void editPreferences(QWidget* parent, client::Profile& profile) {
    (new PreferencesDialog(parent, profile))->open();
}

} // namespace warpglass::ui
