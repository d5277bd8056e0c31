#pragma once

#include "models/RowsModel.h"
#include "panels/Inspector.h"

class QComboBox;
class QTreeView;

namespace warpglass::ui {

/// The frames of the focused thread, for a GPU thread followed by the host's calls that launched its kernel; and a
/// choice between the GPU thread and the host's.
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

    QComboBox* m_threads;
    RowsModel* m_frames;
    QTreeView* m_view;
    std::size_t m_ownFrames = 0;
    std::vector<SourcePlace> m_launchedFrom;
};

} // namespace warpglass::ui
