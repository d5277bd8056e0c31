#pragma once

#include "models/RowsModel.h"
#include "panels/Inspector.h"
#include "widgets/Controls.h"

namespace warpglass::ui {

/// Lists the focused thread's frames. For a GPU thread, the host calls that launched its kernel follow them. A combo
/// box moves the focus between the GPU thread and the host's threads.
class CallStackPanel final : public StopView {
    Q_OBJECT
public:
    explicit CallStackPanel(Inspector& inspector);

signals:
    void placeActivated(const QString& file, int line);

private:
    bool prepare(SnapshotRequest& request) override;
    void present(const Snapshot& snapshot) override;
    void markStale() override;
    void clear() override;
    void choose(int row);
    void listThreads(const Snapshot& snapshot);

    QComboBox* m_threads = new QComboBox;
    RowsModel* m_frames = new RowsModel({tr("Function"), tr("Place")}, this);
    QTreeView* m_view = flatList("frames", m_frames);
    std::vector<Frame> m_stack;
    std::vector<SourcePlace> m_launchedFrom;
};

} // namespace warpglass::ui
