#pragma once

#include "panels/Inspector.h"

class QTreeView;

namespace warpglass::ui {

class RowsModel;

/// All threads on the GPU, grouped by where they are. Choosing a group moves the focus to its first thread.
class ThreadsPanel final : public StopView {
    Q_OBJECT

public:
    explicit ThreadsPanel(Inspector& inspector);

private:
    void readAlone() override;
    void present(const Snapshot& snapshot) override;
    void markStale() override;
    void clear() override;

    RowsModel* m_rows;
    QTreeView* m_view;
    std::vector<ThreadGroup> m_groups;
};

} // namespace warpglass::ui
