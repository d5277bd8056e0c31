#pragma once

#include "panels/Inspector.h"

class QTreeView;

namespace warpglass::ui {

class GridModel;

/// The tree of parent and child grids. Choosing one moves the focus into it.
class GridsPanel final : public StopView {
    Q_OBJECT

public:
    explicit GridsPanel(Inspector& inspector);

private:
    bool prepare(SnapshotRequest& request) override;
    void present(const Snapshot& snapshot) override;
    void markStale() override;
    void clear() override;

    GridModel* m_grids;
    QTreeView* m_view;
};

} // namespace warpglass::ui
