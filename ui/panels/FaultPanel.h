#pragma once

#include "client/session/DebugSession.h"

#include <QWidget>

class QLabel;
class QTreeView;

namespace warpglass::ui {

class RowsModel;

/// The evidence on a GPU fault: the instruction, the calls that led to it, and each lane's address.
class FaultPanel final : public QWidget {
    Q_OBJECT
public:
    explicit FaultPanel(client::DebugSession& session);

signals:
    void placeActivated(const QString& file, int line);

private:
    void present(const Stop& stop);

    Stop m_stop;
    QLabel* m_heading;
    RowsModel* m_chain;
    RowsModel* m_lanes;
    QTreeView* m_chainView;
    QTreeView* m_laneView;
};

} // namespace warpglass::ui
