#pragma once

#include "client/connection/Transport.h"
#include "client/settings/Profile.h"
#include "dialogs/FormDialog.h"

class QComboBox;
class QPlainTextEdit;

namespace warpglass::client {
class AgentConnection;
}

namespace warpglass::ui {

/// Adds, edits, tests or deletes one target. The one that it accepts becomes the active configuration's.
class TargetDialog final : public FormDialog {
    Q_OBJECT

public:
    /// A target with no name is a new one.
    TargetDialog(QWidget* parent, client::Profile& profile, client::Transport::Programs programs,
                 const client::Target& target);

private:
    Status apply() override;
    void buildForm();
    void load(const client::Target& target);
    Result<client::Target> typed() const;
    void followKind();
    void test();
    void remove();

    client::Profile& m_profile;
    client::Transport::Programs m_programs;
    std::string m_formerName;
    client::AgentConnection* m_trial = nullptr;
    QComboBox* m_kind;
    QLineEdit* m_address;
    QPlainTextEdit* m_options;
    QLineEdit* m_sshCommand;
    QComboBox* m_distribution;
    QLineEdit* m_prefix;
    QLineEdit* m_cudaGdb;
    QLineEdit* m_server;
    QLineEdit* m_sysroot;
    QPlainTextEdit* m_mappings;
    QLineEdit* m_name;
    QLabel* m_result;
};

} // namespace warpglass::ui
