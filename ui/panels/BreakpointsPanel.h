#pragma once

#include "client/session/BreakpointList.h"
#include "models/RowsModel.h"

#include <QWidget>

class QTreeView;

namespace warpglass::ui {

class BreakpointsPanel final : public QWidget {
    Q_OBJECT
public:
    /// The actions add breakpoints of the kinds that have no line to click.
    BreakpointsPanel(client::BreakpointList& breakpoints, const QList<QAction*>& adders);

signals:
    void placeActivated(const QString& file, int line);

private:
    void refresh();
    std::vector<Breakpoint> selected() const;
    void reveal(const QModelIndex& index);

    client::BreakpointList& m_breakpoints;
    RowsModel* m_rows;
    QTreeView* m_view;
};

} // namespace warpglass::ui
