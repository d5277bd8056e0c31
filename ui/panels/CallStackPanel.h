#pragma once

#include "models/RowsModel.h"
#include "panels/Inspector.h"

class QComboBox;
class QTreeView;

namespace warpglass::ui {

/// The frames of the focused thread, and a choice between the GPU thread and the host's.
class CallStackPanel final : public StopView {
    Q_OBJECT
public:
    explicit CallStackPanel(Inspector& inspector);

private:
    bool prepare(SnapshotRequest& request) override;
    void present(const Snapshot& snapshot) override;
    void markStale() override;
    void clear() override;
    void listThreads(const Snapshot& snapshot);

    QComboBox* m_threads;
    RowsModel* m_frames;
    QTreeView* m_view;
};

} // namespace warpglass::ui
