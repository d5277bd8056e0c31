#pragma once

#include "client/connection/GpuInventory.h"
#include "client/settings/Profile.h"
#include "models/RowsModel.h"
#include "widgets/Controls.h"

#include <QWidget>

namespace warpglass::ui {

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
    RowsModel* m_rows = new RowsModel({tr("GPU"), tr("Mode"), tr("Drives a display"), tr("Watchdog"),
                                       tr("Driver model"), tr("Capability"), tr("Bus")},
                                      this);
    QTreeView* m_view = flatList("gpus", m_rows);
    QLabel* m_choice = plainLabel({}, "gpuChoice");
    QLabel* m_evidence = plainLabel({}, "gpuEvidence");
};

} // namespace warpglass::ui
