#pragma once

#include "models/GridModel.h"
#include "panels/Inspector.h"
#include "widgets/Controls.h"

namespace warpglass::ui {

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

    GridModel* m_grids = new GridModel(this);
    QTreeView* m_view = flatList("grids", m_grids);
};

} // namespace warpglass::ui
