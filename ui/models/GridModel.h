#pragma once

#include "model/Values.h"

#include <QStandardItemModel>

namespace warpglass::ui {

/// The tree of grids, in which each child grid is listed under the grid that launched it.
class GridModel final : public QStandardItemModel {
    Q_OBJECT

public:
    enum Column { Name, State, Arguments, Progress };
    /// The last two roles tell where the blocks that are on the GPU start and end, as fractions of the grid.
    enum Role { KernelRole = Qt::UserRole, ResidentStartRole, ResidentEndRole };

    explicit GridModel(QObject* parent);

    /// Replaces all rows, and returns the index of the focused grid.
    QModelIndex setGrids(const std::vector<Grid>& grids, std::optional<KernelId> focused, const QIcon& focusIcon);
    void muteAll();

private:
    QList<QStandardItem*> m_items;
};

} // namespace warpglass::ui
