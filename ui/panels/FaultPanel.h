#pragma once

#include "client/session/DebugSession.h"
#include "models/RowsModel.h"
#include "widgets/Controls.h"

#include <QWidget>

namespace warpglass::ui {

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
    QLabel* m_heading = plainLabel({}, "faultHeading");
    RowsModel* m_chain = new RowsModel({tr("Function"), tr("Place")}, this);
    RowsModel* m_lanes = new RowsModel({tr("Thread"), tr("Address"), tr("Where that is")}, this);
    QTreeView* m_chainView = flatList("faultChain", m_chain);
    QTreeView* m_laneView = flatList("faultLanes", m_lanes);
};

} // namespace warpglass::ui
