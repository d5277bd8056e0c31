#pragma once

#include "models/RowsModel.h"
#include "models/WarpGroups.h"
#include "panels/Inspector.h"
#include "widgets/Controls.h"
#include "widgets/WarpMapView.h"

namespace warpglass::ui {

/// A map of all resident warps, beside the lanes of the focused one. Choosing either moves the focus.
class WarpsPanel final : public StopView {
    Q_OBJECT

public:
    explicit WarpsPanel(Inspector& inspector);

private:
    QLayout* controls();
    void readSeparately() override;
    void present(const Snapshot& snapshot) override;
    void markStale() override;
    void clear() override;
    void changeEvent(QEvent* event) override;
    void showMap();
    void showCounts();
    void setStale(bool isStale);

    QComboBox* m_grouping = choiceBox("warpGrouping", tr("Grouping"), {tr("By block"), tr("By SM")});
    QLineEdit* m_filter = lineEdit("warpFilter", tr("Filter: block 4-9, sm 3, line 22"));
    std::map<WarpState, QToolButton*> m_counts;
    WarpMapView* m_view = new WarpMapView;
    RowsModel* m_laneRows = new RowsModel({tr("Lane"), tr("Thread"), tr("State"), tr("Where"), tr("Address")}, this);
    QTreeView* m_laneList = flatList("warpLanes", m_laneRows);
    std::shared_ptr<const WarpMap> m_map;
    std::optional<unsigned> m_revision; ///< The session's revision at which `m_map` was read.
    std::vector<LaneFacts> m_lanes;
};

} // namespace warpglass::ui
