#pragma once

#include "models/WarpGroups.h"
#include "panels/Inspector.h"

class QComboBox;
class QLineEdit;
class QToolButton;
class QTreeView;

namespace warpglass::ui {

class RowsModel;
class WarpMapView;

/// A map of all resident warps, beside the lanes of the focused one. Choosing either moves the focus.
class WarpsPanel final : public StopView {
    Q_OBJECT

public:
    explicit WarpsPanel(Inspector& inspector);

private:
    QLayout* controls();
    void readAlone() override;
    void present(const Snapshot& snapshot) override;
    void markStale() override;
    void clear() override;
    void changeEvent(QEvent* event) override;
    void showMap();
    void showCounts();
    void setStale(bool isStale);

    QComboBox* m_grouping;
    QLineEdit* m_filter;
    std::map<WarpState, QToolButton*> m_counts;
    WarpMapView* m_view;
    RowsModel* m_laneRows;
    QTreeView* m_laneList;
    std::shared_ptr<const WarpMap> m_map;
    std::optional<unsigned> m_revision; ///< Of the map.
    std::vector<LaneFacts> m_lanes;
};

} // namespace warpglass::ui
