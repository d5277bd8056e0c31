#pragma once

#include "client/settings/Profile.h"
#include "dialogs/FormDialog.h"

class QCheckBox;
class QComboBox;
class QListWidget;
class QPlainTextEdit;

namespace warpglass::client {
class AgentConnection;
class GpuInventory;
} // namespace warpglass::client

namespace warpglass::ui {

/// Edits the list of programs to debug. The one selected when it is accepted becomes the active one.
class ConfigurationDialog final : public FormDialog {
    Q_OBJECT
public:
    ConfigurationDialog(QWidget* parent, client::Profile& profile, const client::GpuInventory& gpus,
                        client::AgentConnection& agent);

    /// Starts on an empty configuration, adding one if need be.
    void startWithNew();

    /// While a configuration's program runs, no other can take its place.
    void holdToCurrent();

private:
    Status apply() override;
    QLayout* buildList();
    Status store();
    void select(int row);
    void load(unsigned index);
    void add(client::Configuration configuration);
    void removeCurrent();
    void listGpus();
    bool isOnTarget(const QLineEdit* field) const;
    bool browseTarget(QLineEdit* field);

    client::Profile& m_profile;
    const client::GpuInventory& m_gpus;
    client::AgentConnection& m_agent;
    std::vector<client::Configuration> m_configurations;
    unsigned m_current = 0;
    QList<QWidget*> m_choosers;
    QListWidget* m_list;
    QLineEdit* m_name;
    QLineEdit* m_program;
    QLineEdit* m_arguments;
    QLineEdit* m_folder;
    QLineEdit* m_build;
    QLineEdit* m_follow;
    QLineEdit* m_cudaGdb;
    QPlainTextEdit* m_commands;
    QPlainTextEdit* m_environment;
    QComboBox* m_gpu;
    QCheckBox* m_debugAnyway;
    QCheckBox* m_probes;
    QCheckBox* m_upload;
};

} // namespace warpglass::ui
