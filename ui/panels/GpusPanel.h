#pragma once

#include <QWidget>

class QLabel;
class QTreeView;

namespace warpglass::client {
class GpuInventory;
class Profile;
} // namespace warpglass::client

namespace warpglass::ui {

class RowsModel;

/// The target's GPUs with their modes. The ticked one is the GPU that the active configuration runs on.
class GpusPanel final : public QWidget {
    Q_OBJECT

public:
    GpusPanel(client::GpuInventory& gpus, client::Profile& profile, QAction* doctor);

private:
    void list();
    void explain();
    void choose(int row, bool checked);

    client::GpuInventory& m_gpus;
    client::Profile& m_profile;
    RowsModel* m_rows;
    QTreeView* m_view;
    QLabel* m_choice;
    QLabel* m_evidence;
};

} // namespace warpglass::ui
