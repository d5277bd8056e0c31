#pragma once

#include "client/session/BreakpointList.h"
#include "models/RowsModel.h"
#include "widgets/Controls.h"

#include <QWidget>

namespace warpglass::ui {

class BreakpointsPanel final : public QWidget {
    Q_OBJECT
public:
    /// `adders` become buttons. They add the kinds of breakpoint that cannot be set by clicking on a line.
    BreakpointsPanel(client::BreakpointList& breakpoints, const QList<QAction*>& adders);

signals:
    void placeActivated(const QString& file, int line);

private:
    void refresh();
    std::vector<Breakpoint> selected() const;
    void reveal(const QModelIndex& index);

    client::BreakpointList& m_breakpoints;
    RowsModel* m_rows = new RowsModel({tr("Place"), tr("Only when"), tr("Hits"), tr("State")}, this);
    QTreeView* m_view = flatList("breakpoints", m_rows);
};

} // namespace warpglass::ui
